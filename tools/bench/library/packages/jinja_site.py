"""Compiles and renders a shop's pages with Jinja2: inheritance, macros, filters and escaping."""

import zlib

import jinja2

TEMPLATES = {
    "base": """<html><title>{% block title %}Shop{% endblock %}</title><nav>{% for name in sections %}
<a class="{{ loop.cycle('odd', 'even') }}" href="/{{ name|urlencode }}">{{ name|title }}</a>{% endfor %}</nav>
{% block body required %}{% endblock %}{% include "footer" %}</html>""",
    "footer": "<footer>{{ products|length }} products, {{ products|sum(attribute='stock') }} in stock</footer>",
    "parts": """{% macro price(cents, currency="EUR") %}<b>{{ "%.2f"|format(cents / 100) }} {{ currency }}</b>
{%- endmacro %}""",
    "listing": """{% extends "base" %}{% from "parts" import price %}{% block title %}{{ super() }}: {{ page }}
{% endblock %}{% block body %}{% for kind, items in products|groupby("kind") %}<h2>{{ kind|upper }}</h2><table>
{% for item in items|sort(attribute="cents") if item.stock > 0 %}<tr><td>{{ loop.index }}<td>{{ item.name|truncate }}
<td>{{ price(item.cents) }}<td>{{ item.tags|join(", ") }}{% if item.stock is lt 3 %}<td>Few left{% endif %}</tr>
{% else %}Sold out{% endfor %}</table>{% endfor %}{% endblock %}""",
}


def main() -> None:
    products = [
        {
            "name": f"<Nuts> & bolts, size {n}",
            "kind": f"kind {n % 5}",
            "cents": n * 37 % 999,
            "stock": n % 7,
            "tags": "ab",
        }
        for n in range(60)
    ]
    checksum = 0
    for _ in range(12):
        environment = jinja2.Environment(loader=jinja2.DictLoader(TEMPLATES), autoescape=True, trim_blocks=True)
        for page in range(25):
            html = environment.get_template("listing").render(page=page, products=products, sections=["new in", "sale"])
            checksum = zlib.crc32(html.encode(), checksum)
    print(len(html), checksum)


if __name__ == "__main__":
    main()
