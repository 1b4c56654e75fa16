"""Converts pages of wiki markup to HTML and strips the tags again: scanning, slicing and joining strings."""

WORDS = "the river runs past old mills & under seven bridges where depth < 3 metres in dry summers".split()
STYLES = {"**": "strong", "__": "em", "`": "code"}
BLOCKS = {"== ": "h2", "- ": "li", "> ": "blockquote"}
ESCAPES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def make_page(seed: int) -> tuple[str, list[str]]:
    lines, plain = [], []
    forms = ["**{}**", "__{}__", "`{}`", "[[Main Page|{}]]", "**__{}__**"]
    for _ in range(30):
        words = []
        for _ in range(4 + seed % 9):
            seed = seed * 48271 % 2147483647
            word, form = WORDS[seed % len(WORDS)], seed // 100 % 20
            plain.append(word)
            words.append(forms[form].format(word) if form < len(forms) else word)
        lines.append(["", "", "- ", "- ", "> ", "== "][seed // 7 % 6] + " ".join(words))
    return "\n".join(lines), plain


def render_inline(text: str) -> str:
    output: list[str] = []
    opened: list[str] = []
    position = 0
    while position < len(text):
        char = text[position]
        if text.startswith("[[", position):
            end = text.index("]]", position)
            target, _, label = text[position + 2 : end].partition("|")
            output.append(f'<a href="/{target.lower().replace(" ", "-")}">{render_inline(label)}</a>')
            position = end + 2
        elif char in "*_`":
            mark = char if char == "`" else text[position : position + 2]
            if opened and opened[-1] == mark:
                output.append(f"</{STYLES[opened.pop()]}>")
            else:
                opened.append(mark)
                output.append(f"<{STYLES[mark]}>")
            position += len(mark)
        else:
            output.append(ESCAPES.get(char, char))
            position += 1
    assert not opened
    return "".join(output)


def render(page: str) -> str:
    output, in_list = [], False
    for line in page.splitlines():
        tag = "p"
        for prefix, name in BLOCKS.items():
            if line.startswith(prefix):
                tag, line = name, line[len(prefix) :]
                break
        if in_list != (tag == "li"):
            output.append("</ul>" if in_list else "<ul>")
            in_list = not in_list
        output.append(f"<{tag}>{render_inline(line)}</{tag}>")
    if in_list:
        output.append("</ul>")
    return "\n".join(output)


def strip_tags(html: str) -> str:
    kept, inside = [], False
    for char in html:
        if char in "<>":
            inside = char == "<"
        elif not inside:
            kept.append(char)
    text = "".join(kept)
    for char, entity in ESCAPES.items():
        text = text.replace(entity, char)
    return text


def main() -> None:
    size, links = 0, 0
    for number in range(1900):
        page, words = make_page(31 + number)
        html = render(page)
        assert strip_tags(html).split() == words
        size += len(html)
        links += html.count("<a ")
    print(size, links)


if __name__ == "__main__":
    main()
