# Runs a call whose operands can each be walked with one stride, which needs no iterator.
from cpython.ref cimport Py_DECREF

cdef cnp.ndarray NO_DIMENSIONS = np.empty(())


cdef inline bint is_walkable(cnp.ndarray array, cnp.ndarray shaped) noexcept:
    """Whether one stride walks the array, in the shape and the order of `shaped`."""
    cdef int order = cnp.NPY_ARRAY_F_CONTIGUOUS if cnp.PyArray_ISFORTRAN(shaped) else cnp.NPY_ARRAY_C_CONTIGUOUS
    return cnp.PyArray_SAMESHAPE(array, shaped) and (array.ndim <= 1 or cnp.PyArray_CHKFLAGS(array, order))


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


cdef inline new_result(cnp.dtype dtype, cnp.ndarray shaped, char **data):
    array = PyArray_Empty(shaped.ndim, shaped.shape, own_descr(dtype), cnp.PyArray_ISFORTRAN(shaped))
    data[0] = (<cnp.ndarray>array).data
    return array


cdef run_directly(Plan plan, tuple dtypes, PyObject **operands, Scalar *scalars):
    """The results, or None for any other layout. An input that is not an array has its value in `scalars`."""
    cdef Job job
    cdef char *data[MAX_OPERANDS]
    cdef npy_intp strides[MAX_OPERANDS]
    cdef cnp.ndarray array, shaped = NO_DIMENSIONS
    cdef int k, given = 0, inputs = plan.program.inputs, total = plan.program.operands
    cdef Order order
    for k in range(total):
        data[k], strides[k] = <char *>&scalars[k], 0 if k < inputs else plan.program.sizes[k]
        if type(<object>operands[k]) is cnp.ndarray:
            array = <cnp.ndarray>operands[k]
            data[k] = array.data
            if k < inputs and array.ndim == 0:
                continue
            if shaped is NO_DIMENSIONS:
                shaped = array
            if not is_walkable(array, shaped):
                return None
            strides[k] = array.strides[0] if array.ndim == 1 else plan.program.sizes[k]
            given += k >= inputs
    prepare(&job, &plan.program, data, strides, cnp.PyArray_SIZE(shaped))

    if shaped is NO_DIMENSIONS:
        run_plan(<PyObject *>plan, &job, 1)
        if total - inputs == 1:
            return new_scalar(dtypes[inputs], &scalars[inputs])
        return tuple([new_scalar(dtypes[k], &scalars[k]) for k in range(inputs, total)])

    if 0 < given < total - inputs:
        return None
    order = order_of(&job) if given else ANY_ORDER
    if order == TANGLED:
        return None
    if total - inputs == 1:
        results = <object>operands[inputs] if given else new_result(dtypes[inputs], shaped, &data[inputs])
    else:
        results = tuple([<object>operands[k] if given else new_result(dtypes[k], shaped, &data[k])
                         for k in range(inputs, total)])
    run_from_python(plan, &job, threads_for(&job) if order == ANY_ORDER else 1)
    return results
