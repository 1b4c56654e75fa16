# level: 1
def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


import pyexpat

DOCUMENT = b"""<?xml version="1.0" encoding="iso-8859-15"?><?style sheet?><!-- note -->
<!DOCTYPE root PUBLIC "public" "system" [<!ELEMENT root (a|b+)*><!ATTLIST root x CDATA "default">
<!NOTATION n SYSTEM "n.txt"><!ENTITY inner "in"><!ENTITY outer SYSTEM "outer.xml">]>
<root xmlns:p="urn:p" y="\xa4"><p:a>one &amp; &inner;<![CDATA[<two>]]>&outer;&unknown;</p:a></root>"""


def read_entity(context, *place):
    return parser.ExternalEntityParserCreate(context).Parse("<b>é</b>", True)


for is_tuned in (False, True):
    parser = pyexpat.ParserCreate(namespace_separator="!")
    parser.buffer_text = parser.ordered_attributes = parser.specified_attributes = parser.namespace_prefixes = is_tuned
    for name in dir(parser):
        if name.endswith("Handler"):
            setattr(parser, name, lambda *values, name=name: print(name, ascii(values)) or 1)
    parser.ExternalEntityRefHandler = read_entity
    print(parser.Parse(DOCUMENT[:-20]), parser.Parse(DOCUMENT[-20:], True), parser.CurrentLineNumber)

try:
    pyexpat.ParserCreate().Parse("<a>\n</b>", True)
except pyexpat.ExpatError as error:
    print(error, error.lineno, error.offset, pyexpat.errors.messages[error.code] == pyexpat.errors.XML_ERROR_TAG_MISMATCH)

parser = pyexpat.ParserCreate()
parser.StartElementHandler = lambda name, attributes: 1 / 0
show(
    lambda: parser.Parse("<a><b/></a>"), lambda: parser.Parse(1), lambda: parser.ParseFile(1),
    lambda: pyexpat.ParserCreate(namespace_separator="ab"), lambda: setattr(parser, "buffer_size", 0),
    lambda: pyexpat.ParserCreate().Parse(b"<?xml version='1.0' encoding='absent'?><a/>"), lambda: pyexpat.ErrorString(3),
)
