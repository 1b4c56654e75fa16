# pycore run --plugin ./tally.so demo.py
import tally  # type: ignore[import-not-found]

visits = tally.Counter("visits")
visits.add()
print(visits.label, visits.add(amount=2), tally.mean([1, 2, 4.5]))
for numbers in ([], ["one"]):
    try:
        tally.mean(numbers)
    except (ValueError, TypeError) as error:
        print(error)
