import json

import pytest

from tests.recorded.topics import TOPICS, file_of

RECORDS = {topic: json.loads(file_of(topic).read_text(encoding="utf-8")) for topic in TOPICS}


@pytest.mark.parametrize(("topic", "name"), [(topic, name) for topic in TOPICS for name in TOPICS[topic][1]])
def test_as_recorded(topic, name):
    describe, cases = TOPICS[topic]
    assert list(describe(*cases[name])) == RECORDS[topic][name]
