"""Reads a heap dump in the HPROF format, strictly: every length must agree with what follows it."""

import io
from collections import Counter
from pathlib import Path

REFERENCE = 2
SIZES = {REFERENCE: 8, 4: 1, 5: 2, 6: 4, 7: 8, 8: 1, 9: 2, 10: 4, 11: 8}
ROOT_EXTRA_BYTES = {0xFF: 0, 0x05: 0, 0x08: 8}


class Reader(io.BytesIO):
    def number(self, size: int = 8) -> int:
        data = self.read(size)
        assert len(data) == size, "the file ends inside a record"
        return int.from_bytes(data, "big")

    def has_more(self) -> bool:
        return self.tell() < len(self.getbuffer())


class HeapDump:
    def __init__(self, path: Path) -> None:
        self.texts: dict[int, str] = {}
        self.class_names: dict[int, str] = {}
        self.fields: dict[int, tuple[int, list[tuple[str, int]]]] = {}  # a class's superclass, names and types
        self.instances: dict[int, tuple[int, bytes]] = {}
        self.primitive_arrays: dict[int, bytes] = {}
        self.frames: list[str] = []
        self.traces: dict[int, list[str]] = {}  # by thread
        self.locals: set[tuple[int, str]] = set()  # an object, and a frame that holds it
        self.objects, self.references = {0}, {0}
        reader = Reader(path.read_bytes())
        assert reader.read(19) == b"JAVA PROFILE 1.0.2\0" and reader.number(4) == 8 and reader.number() > 0
        tag = 0
        while reader.has_more():
            tag, _, length = reader.number(1), reader.number(4), reader.number(4)
            self.read_record(tag, Reader(reader.read(length)))
        assert tag == 0x2C
        for identity in self.instances:
            self.values(identity)

    def read_record(self, tag: int, body: Reader) -> None:
        if tag == 0x01:
            identity = body.number()
            self.texts[identity] = body.read().decode(errors="replace")
        elif tag == 0x02:
            _, identity, _, name = body.number(4), body.number(), body.number(4), body.number()
            self.class_names[identity] = self.texts[name]
        elif tag == 0x04:
            _, method, _, source = (body.number() for _ in range(4))
            self.frames.append(f"{self.texts[source]}:{self.texts[method]}")
        elif tag == 0x05:
            _, thread, count = (body.number(4) for _ in range(3))
            self.traces[thread] = [self.frames[body.number() - 1] for _ in range(count)]
        while tag == 0x1C and body.has_more():
            self.read_object(body.number(1), body.number(), body)

    def value(self, reader: Reader, kind: int) -> int:
        value = reader.number(SIZES[kind])
        if kind == REFERENCE:
            self.references.add(value)
        return value

    def read_object(self, tag: int, identity: int, body: Reader) -> None:
        if tag == 0x03:
            self.references.add(identity)
            self.locals.add((identity, self.traces[body.number(4)][body.number(4)]))
            return
        if tag in ROOT_EXTRA_BYTES:
            self.references.add(identity)
            body.read(ROOT_EXTRA_BYTES[tag])
            return
        assert identity not in self.objects and body.number(4) > 0
        self.objects.add(identity)
        if tag == 0x20:
            superclass, *_ = (self.value(body, REFERENCE) for _ in range(6))
            assert body.number(4) >= 0 and body.number(2) == 0
            for _ in range(body.number(2)):
                assert body.number() in self.texts
                self.value(body, body.number(1))
            fields = [(self.texts[body.number()], body.number(1)) for _ in range(body.number(2))]
            self.fields[identity] = superclass, fields
        elif tag == 0x21:
            self.instances[identity] = body.number(), body.read(body.number(4))
        elif tag == 0x22:
            for _ in range(body.number(4) + 1):  # its class, then the elements
                self.value(body, REFERENCE)
        else:
            assert tag == 0x23
            self.primitive_arrays[identity] = body.read(body.number(4) * SIZES[body.number(1)])

    def values(self, identity: int) -> dict[str, int]:
        cls, data = self.instances[identity]
        reader, values = Reader(data), {}
        while cls:
            cls, fields = self.fields[cls]
            values.update({name: self.value(reader, kind) for name, kind in fields})
        assert not reader.has_more()
        return values

    def instances_by_class(self) -> Counter[str]:
        return Counter(self.class_names[cls] for cls, _ in self.instances.values())
