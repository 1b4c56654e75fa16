import sys
import traceback
import unittest


def fail(items):
    return items["key"] + items["other"]


try:
    fail({"key": 1})
except KeyError:
    traceback.print_exc(file=sys.stdout)
    print([(entry.name, entry.lineno, entry.colno, entry.end_colno) for entry in traceback.extract_tb(sys.exc_info()[2])])
traceback.print_stack(file=sys.stdout)


class Case(unittest.TestCase):
    def test_passes(self):
        with self.assertRaises(KeyError), self.assertWarns(DeprecationWarning):
            ~True
            fail({})

    def test_fails(self):
        self.assertEqual([1, 2], [1, 3])

    @unittest.skip("not today")
    def test_skipped(self):
        pass


result = unittest.TestResult()
unittest.defaultTestLoader.loadTestsFromTestCase(Case).run(result)
print(result, len(result.skipped), result.failures[0][1])
