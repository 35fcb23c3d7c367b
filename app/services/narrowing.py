"""Annotations that let a subtype of a result require its optional keys, for type checkers only."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, SupportsIndex, overload, override

if TYPE_CHECKING:
    from typing import ReadOnly as ReadOnly  # A subtype can require only a read-only optional key.

    class _Items[Item](Iterable[Item]):
        @override
        def __iter__(self) -> Iterator[Item]: ...
        @overload
        def __getitem__(self, index: SupportsIndex, /) -> Item: ...
        @overload
        def __getitem__(self, index: slice, /) -> list[Item]: ...
        def __getitem__(self, index: SupportsIndex | slice, /) -> Item | list[Item]: ...

    class NarrowedList[Base, Item](_Items[Item], list[Base]):  # type: ignore[misc]
        """A `list[Base]` whose items have the subtype `Item`. `list` itself is invariant."""

else:
    NarrowedList = list

    class ReadOnly:
        """Has no effect at runtime, because pydantic warns about `typing.ReadOnly`."""

        def __class_getitem__(cls, item_type: object) -> object:
            return item_type
