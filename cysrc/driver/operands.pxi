# Recognises the common operands without leaving C.
from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.long cimport PyLong_AsLongLongAndOverflow

# What the operands are called in Python. The first stands for anything that needs a closer look.
KINDS = (None, "int", "long", "float", "bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64",
         "f16", "f32", "f64", "bf16", "f16x2", "bf16x2", "f32x2")
# The types in which Python's numbers reach a plan.
HELD_AS = {"int": "i64", "long": "i64", "ulong": "u64", "float": "f64"}

cdef enum:
    UNKNOWN, PYTHON_INT, PYTHON_LONG, PYTHON_FLOAT
    KIND_BITS = 5
    MAX_TYPE_NUMBER = 1024

cdef uint8_t[MAX_TYPE_NUMBER] kind_by_type, pair_kind_by_type


def recognise(cnp.dtype dtype, str kind):
    if dtype.type_num < MAX_TYPE_NUMBER:
        kind_by_type[dtype.type_num] = KINDS.index(kind)
        if f"{kind}x2" in KINDS:
            pair_kind_by_type[dtype.type_num] = KINDS.index(f"{kind}x2")


cdef inline bint is_native(cnp.dtype dtype) noexcept:
    return 0 <= dtype.type_num < MAX_TYPE_NUMBER and cnp.PyArray_IsNativeByteOrder(dtype.byteorder)


cdef int kind_of_dtype(cnp.dtype dtype) except -1:
    cdef cnp.dtype lane
    cdef tuple x, y
    if dtype.type_num != cnp.NPY_VOID:
        return kind_by_type[dtype.type_num] if is_native(dtype) else UNKNOWN
    if dtype.names != ("x", "y"):
        return UNKNOWN
    x, y = dtype.fields["x"], dtype.fields["y"]
    lane = x[0]
    if y[0] is lane and is_native(lane) and x[1] == 0 and y[1] == lane.itemsize and dtype.itemsize == 2 * lane.itemsize:
        return pair_kind_by_type[lane.type_num]
    return UNKNOWN


cdef union Scalar:
    long long integer
    double real


cdef int inspect(operand, Scalar *scalar) except -1:
    """The operand's kind. Unless it is an array, `scalar` gets its value."""
    cdef int overflow, kind
    if type(operand) is cnp.ndarray:
        return kind_of_dtype((<cnp.ndarray>operand).descr)
    if type(operand) is float:
        scalar.real = PyFloat_AS_DOUBLE(operand)
        return PYTHON_FLOAT
    if isinstance(operand, int):  # CUDA's enums too
        scalar.integer = PyLong_AsLongLongAndOverflow(operand, &overflow)
        return UNKNOWN if overflow else PYTHON_INT if scalar.integer == <int>scalar.integer else PYTHON_LONG
    if isinstance(operand, cnp.number):
        kind = kind_of_dtype(cnp.PyArray_DescrFromScalar(operand))
        if kind != UNKNOWN:
            cnp.PyArray_ScalarAsCtype(operand, scalar)
        return kind
    return UNKNOWN


cdef int kind_of_list(operand) except -1:
    """The widest kind in a flat list or tuple of Python's numbers, provided that one type holds them all exactly."""
    cdef Scalar scalar
    cdef int kind, widest = UNKNOWN
    cdef bint has_long = False
    if type(operand) is not list and type(operand) is not tuple:
        return UNKNOWN
    for number in operand:
        kind = inspect(number, &scalar)
        if not PYTHON_INT <= kind <= PYTHON_FLOAT:
            return UNKNOWN
        widest, has_long = max(widest, kind), has_long or kind == PYTHON_LONG
    return UNKNOWN if has_long and widest == PYTHON_FLOAT else widest


cdef cnp.ndarray array_of_list(numbers, int kind):
    cdef npy_intp k, size = len(numbers)
    cdef cnp.ndarray array = cnp.PyArray_SimpleNew(1, &size, cnp.NPY_FLOAT64 if kind == PYTHON_FLOAT else cnp.NPY_INT64)
    cdef Scalar *values = <Scalar *>array.data
    for k in range(size):
        if inspect(numbers[k], &values[k]) != PYTHON_FLOAT and kind == PYTHON_FLOAT:
            values[k].real = <double>values[k].integer
    return array
