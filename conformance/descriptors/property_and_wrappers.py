# level: 0
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Account:
    @property
    def balance(self):
        "What is left."
        return self._balance

    @balance.setter
    def balance(self, amount):
        self._balance = amount

    empty = property(doc="Nothing.")

    @classmethod
    def make(cls, note=None):
        "Makes one."
        return cls.__name__, note

    @staticmethod
    def helper(value):
        return value


class Savings(Account):
    pass


class Documented(property):
    "The subclass's own."


account = Savings()
account.balance = 3
print(account.balance, Account.balance.__doc__, Account.balance.__name__, Account.empty.__doc__, Account.empty.fget)
attempt(lambda: delattr(account, "balance"))
attempt(lambda: account.empty)
attempt(lambda: setattr(account, "empty", 1))
attempt(lambda: property().__get__(1))
attempt(lambda: property().__name__)
print(Documented(Account.balance.fget).__doc__, type(Documented().setter(print)), Account.balance.getter(lambda self: 0).__doc__)

print(account.make(1), Savings.make(), Savings.make.__self__, account.helper(2), vars(Account)["helper"](3))
wrapper = vars(Account)["make"]
print(wrapper.__wrapped__ is wrapper.__func__, vars(wrapper), staticmethod(len), classmethod(1), wrapper.__isabstractmethod__)
for action in (classmethod, lambda: staticmethod(1, 2), lambda: classmethod(f=1), lambda: wrapper(),
               lambda: staticmethod.__new__(staticmethod).__get__(1)):
    attempt(action)

fromkeys = vars(dict)["fromkeys"]
print(fromkeys, str.upper, vars(type)["__name__"], str.upper.__get__("a")(), fromkeys.__get__(None, dict)("a"))
attempt(lambda: str.upper.__get__(1))
attempt(lambda: fromkeys.__get__(None, int))
attempt(lambda: vars(type)["__name__"].__get__(1))
print([].append.__qualname__, dict.fromkeys.__qualname__, len, len.__module__, len.__self__.__name__)
