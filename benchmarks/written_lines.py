"""How many true and falsified lines pass the check across languages: python -m benchmarks.written_lines"""

import tomllib
from collections import Counter
from datetime import date
from pathlib import Path

from chronicle.core.method_settings import TextSettings
from chronicle.core.records import Citation, Quote
from chronicle.core.text.tokens import Lemmatizer
from chronicle.method.reader.network import network
from chronicle.method.subediting.grounding import Grounding

DAY = date(2021, 3, 10)


def main() -> None:
    passed, tried = Counter[str](), Counter[str]()
    for story in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["story"]:
        sources = [Quote(DAY, text, Citation("", text, DAY, "", "", code)) for code, text in story["sources"]]
        grounding = Grounding(Lemmatizer(TextSettings()), lambda _: False, network(), story["language"])
        for label in ("true", "false"):
            for line in story[label]:
                fault = grounding.fault(line, sources)
                passed[label] += not fault
                tried[label] += 1
                if bool(fault) == (label == "true"):
                    print(f"{label}: {line} ({fault or 'passed'})")
    for label, count in tried.items():
        print(f"{passed[label]} of {count} {label} lines passed.")


if __name__ == "__main__":
    main()
