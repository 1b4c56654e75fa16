# Finding the best message for a mistake deep inside brackets takes linear time.
for opening in "[", "(", "{", "[(", "f(", "x[", "[*", "(x:=", "{1:":
    try:
        compile("v = 1, w" + opening * 60 + "(x for _ in y, b): int)", "<brackets>", "exec")
    except SyntaxError as error:
        print(opening, error.msg)
