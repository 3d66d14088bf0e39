"""What numpy makes of a view, and what it may send."""

import ctypes
import sys
import unittest
from unittest import mock

from rig import PATIENCE, Case, needs_numpy, np, optional, pattern

ml_dtypes = optional("ml_dtypes")
NARROW = ["bfloat16", "float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz"]


def header(capsule, name, length):
    api = ctypes.PyDLL(None)
    api.PyCapsule_GetPointer.restype = ctypes.c_void_p
    return ctypes.string_at(api.PyCapsule_GetPointer(ctypes.py_object(capsule), name), length)


class Arrays(Case):
    def setUp(self):
        self.near, self.far = self.pair()
        self.region = self.far.allocate(16)
        self.region.buffer[:] = pattern(16)

    def check_source_and_target(self, array):
        for each in (
            array,
            array[::2],
            array.reshape(2, 2).T,
            array[1],
            array[1:2].reshape(()),
            array[:0],
        ):
            self.near.send(each)
            self.assertEqual(self.far.receive(timeout=PATIENCE).data, each.tobytes())
        self.near.send(array)
        self.far.receive(into=(copy := np.zeros_like(array)), timeout=PATIENCE)
        self.assertEqual(copy.tobytes(), array.tobytes())

    @needs_numpy
    def test_any_array_without_objects_is_a_source_and_a_target(self):
        for dtype in ("M8[ns]", "m8[s]", [("at", "M8[s]"), ("value", "f4")], ">f2", "U3", "G"):
            self.check_source_and_target(np.arange(1, 5).astype(dtype))
        with self.fails("INVALID_ARGUMENT", "Python objects"):
            self.near.send(np.zeros(1, [("at", "M8[s]"), ("item", object)]))

    @unittest.skipUnless(ml_dtypes, "needs ml_dtypes")
    def test_narrow_floats_go_both_ways_and_are_viewed_in_place(self):
        for name in NARROW:
            dtype = getattr(ml_dtypes, name)
            self.check_source_and_target(np.arange(4).astype(dtype))
            array = np.asarray(self.region.view(dtype, 4, (2, 2)))
            array[:] = [[1, 2], [3, 4]]
            self.assertEqual((array.dtype, array.shape), (np.dtype(dtype), (2, 2)))
            self.assertEqual(self.region.buffer[4:][: array.nbytes], array.tobytes())
            self.assertFalse(np.shares_memory(array, np.array(self.region.view(name))))

    @needs_numpy
    def test_nothing_turns_into_an_array_of_objects(self):
        self.assertEqual(np.asarray(self.region).tolist(), list(range(16)))
        for name in NARROW:
            with (
                mock.patch.dict(sys.modules, ml_dtypes=None),
                self.fails("UNSUPPORTED", "ml_dtypes"),
            ):
                np.asarray(self.region.view(name))

    def test_dlpack_gives_the_version_asked_for_with_its_flags(self):
        read_only = self.near.attach(self.region.export(access="read"))
        for owner, copy, flags in (
            (self.region, None, 0),
            (read_only, False, 1),
            (read_only, True, 2),
        ):
            capsule = owner.view("float8_e5m2").__dlpack__(max_version=(1, 0), copy=copy)
            head = header(capsule, b"dltensor_versioned", 56)
            self.assertEqual(
                (head[:8].hex(), head[24], head[52:54]), ("0100000001000000", flags, b"\x0c\x08")
            )
        self.assertEqual(header(self.region.__dlpack__(max_version=(0, 8)), b"dltensor", 22)[21], 8)
        with self.assertRaises(BufferError):
            self.region.__dlpack__(dl_device=(2, 0))

    @unittest.skipUnless(np and np.lib.NumpyVersion(np.__version__) >= "2.3.0", "needs numpy 2.3")
    def test_numpy_writes_through_dlpack_or_gets_a_copy(self):
        np.from_dlpack(self.region.view("uint8", 0, (4, 4)))[1, 1] = 99
        copy = np.from_dlpack(self.region, copy=True)
        copy[0] = 77
        self.assertEqual((self.region.buffer[0], self.region.buffer[5], copy[5]), (0, 99, 99))
        read_only = self.near.attach(self.region.export(access="read"))
        self.assertFalse(np.from_dlpack(read_only).flags.writeable)
