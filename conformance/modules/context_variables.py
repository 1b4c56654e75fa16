import contextvars
import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import attempt

colour = contextvars.ContextVar("colour", default="none")
size = contextvars.ContextVar("size")
print(colour.name, colour.get(), colour.get("given"), size.get(0))
token = colour.set("red")
context = contextvars.copy_context()
context.run(colour.set, "blue")
print(colour.get(), context[colour], size in context, len(context), list(context.values()), token.old_value)
for action in (size.get, lambda: size.reset(token), lambda: context.run(colour.reset, token), lambda: context["a"],
               lambda: context.run(context.run, print), lambda: colour.reset(token), lambda: colour.reset(token)):
    try:
        action()
    except Exception as error:
        print(type(error).__name__)
print(colour.get(), context == context.copy(), context == contextvars.Context())
attempt(contextvars.ContextVar, 1)
attempt(contextvars.Context, 1)
