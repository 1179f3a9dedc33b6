# A plan's own ufunc. It runs calls on plain arrays itself, and leaves the rest to NumPy: methods,
# keywords other than `out`, subclasses and casts that may round.
from cpython.pycapsule cimport PyCapsule_New


cdef int strided_loop(Context *context, char **data, const npy_intp *length, const npy_intp *strides,
                      void *unused) except -1 nogil:
    return run_strided((<UFunc *>context.caller).obj, data, length[0], strides)


cdef int promote_to_plan(PyObject *ufunc, DType **given, DType **signature, DType **chosen) except -1:
    """The plan was made for these operands, so NumPy only has to widen those that the driver cannot read."""
    for k, dtype in enumerate((<Plan>(<UFunc *>ufunc).obj).loop_dtypes):
        dtype_class = type(dtype)
        Py_INCREF(dtype_class)
        chosen[k] = <DType *>dtype_class
    return 0


cdef bint widens_exactly(cnp.dtype dtype, cnp.dtype wanted) noexcept:
    return cnp.PyTypeNum_ISNUMBER(dtype.type_num) and cnp.PyArray_CanCastTo(dtype, wanted)


cdef private_vectorcall(PyObject *ufunc, PyObject *const *arguments, size_t flagged_count, PyObject *keywords):
    cdef Plan plan = <Plan>(<UFunc *>ufunc).obj
    cdef PyObject *operands[MAX_OPERANDS]
    cdef Scalar scalars[MAX_OPERANDS]
    cdef int k, inputs = plan.program.inputs, total = plan.program.operands
    cdef bint exact = True
    cdef bint plain = unpack(operands, inputs, total, arguments, PyVectorcall_NARGS(flagged_count), names_of(keywords))
    for k in range(total if plain else 0):
        operand = <object>operands[k]
        if type(operand) is not cnp.ndarray:
            plain &= k >= inputs
        elif not cnp.PyArray_EquivTypes((<cnp.ndarray>operand).descr, plan.loop_dtypes[k]):
            plain &= k < inputs and widens_exactly((<cnp.ndarray>operand).descr, plan.loop_dtypes[k])
            exact = False
    if not plain:
        return numpy_vectorcall(ufunc, arguments, flagged_count, keywords)
    results = run_directly(plan, plan.loop_dtypes, operands, scalars) if exact else None
    return run_iterated(plan, operands) if results is None else results


cdef private_ufunc(Plan plan):
    cdef int nin = plan.program.inputs, nout = plan.program.operands - nin
    cdef DType *dtypes[MAX_OPERANDS]
    cdef Slot[2] slots = [Slot(NPY_METH_strided_loop, <void *>strided_loop), Slot(0, NULL)]
    cdef Spec spec = Spec(plan.name, nin, nout, cnp.NPY_NO_CASTING, NPY_METH_NO_FLOATINGPOINT_ERRORS,
                          &dtypes[0], &slots[0])
    for k, dtype in enumerate(plan.loop_dtypes):
        dtype_class = type(dtype)
        dtypes[k] = <DType *>dtype_class
    ufunc = PyUFunc_FromFuncAndData(NULL, NULL, NULL, 0, nin, nout, PyUFunc_None, plan.name, NULL, 0)
    take_over(ufunc, plan, private_vectorcall)
    PyUFunc_AddLoopFromSpec(ufunc, &spec)
    promoter = PyCapsule_New(<void *>promote_to_plan, "numpy._ufunc_promoter", NULL)
    PyUFunc_AddPromoter(ufunc, (None,) * (nin + nout), promoter)
    return ufunc
