# %% [markdown]
# # How much of a lemma's ending decides its inflection?
#
# Run this as a script from the project's folder, or cell by cell in an editor that knows `# %%`.
# It takes seconds, needs pandas, and downloads nothing.

# %%
import pandas as pd

import reinflect

tasks = ["starter/spanish", "starter/romanian"]
print(pd.DataFrame(reinflect.task(tasks[0]).train).head(3))

# %% [markdown]
# `Endings` looks at a lemma's last letters. Try three lengths at two training sizes, and read them on dev.

# %%
sizes = [100, 1000]
endings = reinflect.run(
    tasks, systems="docs/examples/endings.py:Endings", name="endings", grid={"letters": [0, 2, 4]}, train_sizes=sizes
)
frame = pd.DataFrame(endings)
print(frame.pivot_table("dev_accuracy", index="letters", columns="train_size").round(1))

# %% [markdown]
# Set the length that dev chose against the shared tasks' baseline, on test.

# %%
affix = reinflect.run(tasks, systems="affix", train_sizes=sizes)
for found in reinflect.compare(affix, frame[frame.chosen])["comparisons"]:
    print(f"{found['second']}: {found['difference']:+.1f} points, p = {found['p_value_holm']:.2f}")

# %% [markdown]
# Everything is stored in `runs`, so the work can go on another day. The leaderboard writes the tables, their
# LaTeX and the learning curves.

# %%
stored = pd.DataFrame(reinflect.results("runs"))
print(stored[stored.chosen].pivot_table("test_accuracy", index="system", columns="train_size").round(1))
board = reinflect.leaderboard("runs")
print(board.folder / "leaderboard-curves.svg")
