"""Memory that Python and compiled code both read, declared once as an annotated class."""

import ctypes
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_origin

_SCALARS: dict[object, Any] = {float: ctypes.c_double, int: ctypes.c_int64, bool: ctypes.c_bool}


@dataclass(frozen=True)
class Length:
    """Makes `Annotated[list[T], Length(n)]` an array of n items, stored as `item` if given."""

    count: int
    item: Any = None


def _c_type(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        sequence, length = get_args(annotation)
        return (length.item or _c_type(get_args(sequence)[0])) * length.count
    return _SCALARS.get(annotation, annotation)


if TYPE_CHECKING:
    Layout = ctypes.Structure
else:

    class _FieldsFromAnnotations(type(ctypes.Structure)):
        def __init__(cls, name, bases, namespace):
            super().__init__(name, bases, namespace)
            if cls.__annotations__:
                cls._fields_ = [(key, _c_type(kind)) for key, kind in cls.__annotations__.items()]

    class Layout(ctypes.Structure, metaclass=_FieldsFromAnnotations):
        """A zeroed C structure whose fields are the annotations of the subclass."""


def doubles_at(owner: ctypes.Structure, field: str, count: int) -> "memoryview[float]":
    """View `count` floats from `field` on. This is several times quicker than ctypes access."""
    offset = getattr(type(owner), field).offset
    return memoryview(owner).cast("B")[offset : offset + 8 * count].cast("d")
