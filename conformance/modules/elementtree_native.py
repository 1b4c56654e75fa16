"""The native Element, TreeBuilder and XMLParser."""
import copy, io, pickle, sys
from xml.etree import ElementTree as ET

sys.path.append(sys.path[0] + "/../_support")
from preamble import show

text = lambda element: ET.tostring(element, encoding="unicode")
DOCUMENT = '<a xmlns:n="urn:n" id="1">x&amp;<!--note-->y<b n:k="v">é<c/>in</b>tail<?go far?><n:b/><b/></a>'
root = ET.fromstring(DOCUMENT)
print(type(ET.Element.append).__name__, text(root), [element.tag for element in root.iter()], list(root.itertext()))
print(root.findtext("b"), root.findtext("{urn:n}b"), root.findtext("z", 0), len(root.findall("b")), len(root.findall("{*}b")), root.find(".//c").tail)
print(root[0].items(), root.keys(), root.get("id"), root.get("x", 5), [element.tag for element in root[::-2]], len(list(root.iter("b"))))
for twin in copy.copy(root), copy.deepcopy(root), pickle.loads(pickle.dumps(root)):
    print(text(twin) == text(root), twin[0] is root[0])
root[1:] = [ET.Element("d", {"p": "1"}, q="2"), ET.Element("e", attrib={"r": "3"})]
root.insert(-9, ET.SubElement(root, "f", tag="t"))
root.remove(root[1])
del root[-1]
print(text(root))
show(
    lambda: root[9],
    lambda: root["0"],
    lambda: root.append(1),
    lambda: root.extend([1]),
    lambda: root.__setitem__(0, None),
    lambda: root.remove(root),
    lambda: delattr(root, "tag"),
    lambda: setattr(root, "attrib", None),
    lambda: ET.Element("a", 1),
    lambda: root.__setstate__({}),
    lambda: ET.TreeBuilder().end("a"),
    lambda: ET.XMLParser.__new__(ET.XMLParser).close(),
    *[lambda d=d: text(ET.fromstring(d)) for d in ("", "<a><b></a>", "<!DOCTYPE a SYSTEM 'a'><a>&x;</a>", b"<?xml version='1.0' encoding='cp1252'?><a>\x80</a>")],
)
print(text(ET.fromstring(DOCUMENT, ET.XMLParser(target=ET.TreeBuilder(insert_comments=True, insert_pis=True)))))
events = ("start", "end", "start-ns", "end-ns", "comment", "pi")
print([(event, getattr(value, "text", value)) for event, value in ET.iterparse(io.StringIO(DOCUMENT), events)])


class Target:
    def __getattr__(self, name):
        return lambda *arguments: print(name, arguments) or name


parser = ET.XMLParser(target=Target())
parser.entity["x"] = "ex"
parser.feed("<!DOCTYPE a PUBLIC 'p' 's'><a xmlns='u' k='v'>&x;<!--c--></a>")
print(parser.close())

deep = leaf = ET.Element("level")
for _ in range(20000):
    leaf = ET.SubElement(leaf, "level")
print(sum(1 for _ in deep.iter()))
