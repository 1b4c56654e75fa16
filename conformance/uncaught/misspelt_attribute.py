class Point:
    length = 1


print("before")
Point().lenght
