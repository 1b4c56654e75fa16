"""Writes nested data as JSON-like text and parses it by recursive descent: characters and isinstance."""


def render(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{render(key)}: {render(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(render, value)) + "]"
    return f'"{value}"' if isinstance(value, str) else repr(value)


class Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    def accept(self, character: str) -> bool:
        while self.text[self.position] in " ,:":
            self.position += 1
        if self.text[self.position] != character:
            return False
        self.position += 1
        return True

    def value(self) -> object:
        if self.accept("{"):
            members = {}
            while not self.accept("}"):
                key = self.value()
                members[key] = self.value()
            return members
        if self.accept("["):
            items = []
            while not self.accept("]"):
                items.append(self.value())
            return items
        if self.accept('"'):
            start, self.position = self.position, self.text.index('"', self.position) + 1
            return self.text[start : self.position - 1]
        start = self.position
        while self.text[self.position].isdigit() or self.text[self.position] in "-.":
            self.position += 1
        digits = self.text[start : self.position]
        return float(digits) if "." in digits else int(digits)


def assembly(number: int, depth: int) -> object:
    parts = [assembly(number * 3 + index, depth - 1) for index in range(3 if depth else 0)]
    return {"id": number, "name": f"part {number:x}", "weight": number / 8, "size": [depth, -number], "parts": parts}


def main() -> None:
    size = 0
    for number in range(120):
        document = assembly(number, 5)
        text = render(document)
        assert Parser(text).value() == document
        size += len(text)
    print(size)


if __name__ == "__main__":
    main()
