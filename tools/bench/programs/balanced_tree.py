"""Keeps an ordered map in an AVL tree: attributes, recursion and delegating generators."""

from __future__ import annotations

from collections.abc import Iterator


class Node:
    __slots__ = ("key", "count", "height", "left", "right")

    def __init__(self, key: int) -> None:
        self.key = key
        self.count = self.height = 1
        self.left: Node | None = None
        self.right: Node | None = None

    def refresh(self) -> Node:
        self.height = 1 + max(height(self.left), height(self.right))
        return self

    def lift_left(self) -> Node:
        top = self.left
        assert top
        self.left = top.right
        top.right = self.refresh()
        return top.refresh()

    def lift_right(self) -> Node:
        top = self.right
        assert top
        self.right = top.left
        top.left = self.refresh()
        return top.refresh()


def height(node: Node | None) -> int:
    return 0 if node is None else node.height


def insert(node: Node | None, key: int) -> Node:
    if node is None:
        return Node(key)
    if key < node.key:
        child = node.left = insert(node.left, key)
        if child.height > height(node.right) + 1:
            if key > child.key:
                node.left = child.lift_right()
            return node.lift_left()
    elif key > node.key:
        child = node.right = insert(node.right, key)
        if child.height > height(node.left) + 1:
            if key < child.key:
                node.right = child.lift_left()
            return node.lift_right()
    else:
        node.count += 1
    return node.refresh()


def walk(node: Node | None) -> Iterator[int]:
    if node is not None:
        yield from walk(node.left)
        yield from [node.key] * node.count
        yield from walk(node.right)


def main() -> None:
    keys = [pow(48271, index, 2147483647) % 100000 for index in range(100000)]
    root = None
    for key in keys:
        root = insert(root, key)
    assert list(walk(root)) == sorted(keys)
    assert height(root) <= 1.45 * len(keys).bit_length()
    print(height(root), len(set(keys)))


if __name__ == "__main__":
    main()
