# exit() with a message, and the facts in sys.
import sys

print sys.version_info[:2], sys.version[:4], sys.hexversion >> 16, sys.platform, sys.maxint, sys.maxunicode
print sys.getdefaultencoding(), sys.getcheckinterval(), sys.py3kwarning, sys.flags.division_new, sys.byteorder
print [hasattr(sys, name) for name in 'intern', 'implementation', 'exception', 'exc_clear', 'long_info']
print [name in sys.builtin_module_names for name in 'sys', '__builtin__', 'posix', 'builtins', '_thread']
print sorted(globals()), __package__, exit, quit
print 'pending',
exit('that is all')
