"""Composes and parses messages with attachments and links: email, html.parser and urllib.parse."""

import email
import email.policy
from email.message import EmailMessage
from html.parser import HTMLParser
from typing import Optional
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit


class LinkFinder(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.links: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, Optional[str]]]) -> None:
        self.links += [urljoin("https://example.org/news/", value) for name, value in attrs if name == "href"]


def compose(number: int) -> bytes:
    message = EmailMessage()
    message["From"] = "Renée Dubois <renee@example.org>"
    message["To"] = ", ".join(f"Reader {n} <reader{n}@example.com>" for n in range(3))
    message["Subject"] = f"Newsletter {number}: café openings"
    message["Date"] = "Tue, 05 Mar 2024 09:30:00 +0100"
    message.set_content("This week's stories are in the other part.\n" * 10)
    links = (f"../story?{urlencode({'id': number * 20 + n, 'from': 'mail & web'})}" for n in range(20))
    message.add_alternative(
        "".join(f'<p class="s"><a href="{link}">Read &amp; share</a></p>\n' for link in links), "html"
    )
    message.add_attachment(bytes(range(256)) * 8, maintype="image", subtype="png", filename=f"chart{number}.png")
    return message.as_bytes()


def main() -> None:
    total = 0
    for number in range(75):
        message = email.message_from_bytes(compose(number), policy=email.policy.default)
        total += len(message["Subject"]) + len(message["To"].addresses) + message["Date"].datetime.hour
        for part in message.walk():
            if part.get_content_type() == "text/html":
                finder = LinkFinder()
                finder.feed(part.get_content())
                total += sum(int(parse_qs(urlsplit(link).query)["id"][0]) for link in finder.links)
            elif part.is_attachment():
                total += len(part.get_content())
    print(total)


if __name__ == "__main__":
    main()
