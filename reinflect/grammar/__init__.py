"""A language's grammar above the single word, as data: compound tenses, pronouns, phrases, acronyms and names."""
