"""Writes the records again."""

import json

from tests.recorded.topics import TOPICS, file_of

if __name__ == "__main__":
    for topic, (describe, cases) in TOPICS.items():
        records = {name: list(describe(*case)) for name, case in cases.items()}
        file_of(topic).write_text(json.dumps(records, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
