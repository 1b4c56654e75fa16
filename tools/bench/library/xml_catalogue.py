"""Builds, writes, parses and queries a catalogue of books: xml.etree and xml.dom.minidom."""

import io
import random
import zlib
from xml.dom import minidom
from xml.etree import ElementTree


def build(book_count: int) -> ElementTree.Element:
    chance = random.Random(6)
    catalogue = ElementTree.Element("catalogue")
    for number in range(book_count):
        book = ElementTree.SubElement(catalogue, "book", id=f"b{number}", language=chance.choice(["en", "fr", "sv"]))
        ElementTree.SubElement(book, "title").text = f"Salt & Pepper, volume {number}"
        for _ in range(chance.randrange(1, 4)):
            ElementTree.SubElement(book, "author", {"born": str(chance.randrange(1900, 2000))}).text = "Åsa Lind"
        ElementTree.SubElement(book, "price", currency="EUR").text = str(chance.randrange(500, 9000))
    return catalogue


def main() -> None:
    total = 0
    for _ in range(10):
        document = ElementTree.tostring(build(1500), encoding="utf-8")
        catalogue = ElementTree.fromstring(document)
        total += sum(int(book.findtext("price", "0")) for book in catalogue.findall("book[@language='sv']"))
        total += sum(int(author.get("born", "0")) for author in catalogue.iter("author"))
        total += len(catalogue.findall(".//title")) + len("".join(catalogue.itertext()))
        for _, element in ElementTree.iterparse(io.BytesIO(document)):
            if element.tag == "book":
                total += len(element)
                element.clear()
    tree = minidom.parseString(document)
    print(total, zlib.crc32(document), len(tree.getElementsByTagName("author")), len(tree.toprettyxml()))


if __name__ == "__main__":
    main()
