# Recognises the common operands without leaving C, and runs simple layouts without NumPy's iterator.
from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.ref cimport Py_DECREF

# What the operands are called in Python. The first stands for anything that needs a closer look.
KINDS = (None, "int", "long", "float", "bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64",
         "f16", "f32", "f64", "bf16", "f16x2", "bf16x2", "f32x2")
# The types in which Python's numbers reach a plan.
HELD_AS = {"int": "i64", "long": "i64", "ulong": "u64", "float": "f64"}

cdef enum:
    UNKNOWN, PYTHON_INT, PYTHON_LONG, PYTHON_FLOAT
    KIND_BITS = 5
    MAX_QUICK_OPERANDS = 64 // KIND_BITS
    MAX_TYPE_NUMBER = 1024

cdef double GIL_WORTHY_WORK = 2000  # nanoseconds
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


cdef bint place(Job *job, int k, cnp.ndarray array, cnp.ndarray shaped) noexcept:
    """Whether the array can be walked with one stride, in the shape of `shaped`."""
    job.data[k] = array.data
    if array.ndim == 0 and k < job.program.inputs:
        job.strides[k] = 0
        return True
    job.strides[k] = array.strides[0] if array.ndim == 1 else job.program.sizes[k]
    return cnp.PyArray_SAMESHAPE(array, shaped) and (array.ndim == 1 or cnp.PyArray_IS_C_CONTIGUOUS(array))


cdef Descr *own_descr(cnp.dtype dtype) except NULL:
    """A new reference. Field names can be assigned, so each result of pairs has its own dtype."""
    if dtype.type_num == cnp.NPY_VOID:
        return PyArray_DescrNew(<Descr *>dtype)
    Py_INCREF(dtype)
    return <Descr *>dtype


cdef new_scalar(cnp.dtype dtype, Scalar *value):
    if dtype.type_num == cnp.NPY_VOID:
        dtype = <cnp.dtype>own_descr(dtype)
        Py_DECREF(dtype)
    return PyArray_Scalar(value, <Descr *>dtype, NULL)


cdef cnp.ndarray NO_DIMENSIONS = np.empty(())


cdef run_directly(Plan plan, PyObject **operands, int given, Scalar *scalars):
    """The results, or None if NumPy's iterator is needed. The operands may leave out the outputs."""
    cdef Job job
    cdef cnp.ndarray array, shaped = NO_DIMENSIONS
    cdef int k, inputs = plan.program.inputs, total = plan.program.operands
    job.program = &plan.program
    for k in range(total):
        job.data[k], job.strides[k] = <char *>&scalars[k], 0
        if k < given and type(<object>operands[k]) is cnp.ndarray:
            array = <cnp.ndarray>operands[k]
            if shaped.ndim == 0:
                shaped = array
            if not place(&job, k, array, shaped) or k >= inputs and not cnp.PyArray_ISWRITEABLE(array):
                return None
    job.length = cnp.PyArray_SIZE(shaped)

    if given < total and shaped.ndim == 0:
        run_plan(<PyObject *>plan, &job, ANY_ORDER)
        if total - inputs == 1:
            return new_scalar(plan.dtypes[inputs], &scalars[inputs])
        return tuple([new_scalar(plan.dtypes[k], &scalars[k]) for k in range(inputs, total)])

    results = []
    for k in range(inputs, total):
        results.append(
            <object>operands[k] if k < given
            else PyArray_SimpleNewFromDescr(shaped.ndim, shaped.shape, own_descr(plan.dtypes[k]))
        )
        if not place(&job, k, results[k - inputs], shaped):
            return None
    if given == total and order_of(&job) != ANY_ORDER:
        return None

    if job.length * job.program.cost > GIL_WORTHY_WORK:
        with nogil:
            run_plan(<PyObject *>plan, &job, ANY_ORDER)
    else:
        run_plan(<PyObject *>plan, &job, ANY_ORDER)
    return results[0] if total - inputs == 1 else tuple(results)
