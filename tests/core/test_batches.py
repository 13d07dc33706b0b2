from reinflect.core import batches


def test_a_batch_ends_with_its_last_table_or_at_twice_its_size(monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 3)
    found = batches.batches("aabbbcdefffffffg", together=str)
    assert ["".join(batch) for batch in found] == ["aabbb", "cde", "ffffff", "fg"]
