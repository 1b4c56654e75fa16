# level: 2
import datetime
import locale
import os
import readline
import site
import socket
import statistics
import sys
import syslog
import uuid

sys.path.append(sys.path[0] + "/../_support")
from preamble import show_ascii


class Unencodable(datetime.tzinfo):
    def tzname(self, when):
        return "\ud800"


def history():
    return [readline.get_history_item(number + 1) for number in range(readline.get_current_history_length())]


for line in "abcd":
    readline.add_history(line)
show_ascii(
    lambda: [statistics.NormalDist(1, 2).inv_cdf(share) for share in (1e-300, 1e-9, 0.01, 0.3, 0.5, 0.9, 1 - 1e-12)],
    lambda: (uuid.uuid1().version, uuid.uuid1() != uuid.uuid1()),
    lambda: (syslog.LOG_MASK(syslog.LOG_ERR), syslog.LOG_UPTO(syslog.LOG_INFO), syslog.LOG_LOCAL7),
    lambda: (syslog.setlogmask(3), syslog.setlogmask(0), syslog.closelog()),
    lambda: syslog.syslog(),
    lambda: syslog.syslog(1, 2),
    lambda: (locale.gettext("plain"), locale.dgettext("absent", "text"), locale.textdomain(None)),
    lambda: (locale.bindtextdomain("mine", "/absent"), locale.bind_textdomain_codeset("mine", None)),
    lambda: locale.bindtextdomain("", None),
    lambda: (readline.remove_history_item(1), readline.replace_history_item(0, "z"), history()),
    lambda: readline.remove_history_item(3),
    lambda: readline.replace_history_item(-1, ""),
    lambda: (os.CLONE_NEWNS, socket.AF_NETLINK, socket.AF_PACKET, socket.IP_RECVOPTS),
    lambda: (site.sethelper(), site.setquit(), site.abs_paths(), exit),
    lambda: datetime.time(tzinfo=Unencodable()).strftime("%Z"),
)
