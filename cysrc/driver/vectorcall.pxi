# Gives a ufunc an entry point of our own, and reads the arguments that arrive there.
from cpython.ref cimport Py_INCREF
from cpython.sequence cimport PySequence_Fast_ITEMS

cdef Vectorcall numpy_vectorcall


cdef take_over(ufunc, owner, Vectorcall entry_point):
    """The entry point finds `owner` in the ufunc's `obj`."""
    global numpy_vectorcall
    numpy_vectorcall = (<UFunc *>ufunc).vectorcall
    Py_INCREF(owner)
    (<UFunc *>ufunc).obj, (<UFunc *>ufunc).vectorcall = <PyObject *>owner, entry_point
    if not PyObject_GC_IsTracked(ufunc):
        PyObject_GC_Track(<void *>ufunc)
    return ufunc


def call_through_numpy(ufunc, /, *arguments, **keywords):
    """NumPy's own entry to a public ufunc, which finds `__array_ufunc__` overrides."""
    cdef vector[PyObject *] flat
    names = tuple(keywords)
    for argument in (*arguments, *keywords.values()):
        flat.push_back(<PyObject *>argument)
    return numpy_vectorcall(<PyObject *>ufunc, flat.data(), len(arguments), <PyObject *>names if names else NULL)


cdef inline tuple names_of(PyObject *keywords):
    return <tuple>keywords if keywords else ()


cdef inline bint can_receive(output) noexcept:
    return output is None or type(output) is cnp.ndarray and cnp.PyArray_ISWRITEABLE(<cnp.ndarray>output)


cdef inline bint unpack(PyObject **operands, int inputs, int total, PyObject *const *arguments, Py_ssize_t count,
                        tuple names) except -1:
    """Lists the inputs and the outputs. Returns whether they are the whole call, and the outputs are plain."""
    cdef PyObject *const *outputs = arguments + inputs
    cdef Py_ssize_t k, given = count - inputs
    if not inputs <= count <= total:
        return False
    if names:
        if given or len(names) > 1 or <str>names[0] != "out":
            return False
        given = 1
        if type(<object>outputs[0]) is tuple:
            given, outputs = len(<tuple>outputs[0]), PySequence_Fast_ITEMS(<object>outputs[0])
        if inputs + given != total:
            return False
    for k in range(inputs):
        operands[k] = arguments[k]
    for k in range(total - inputs):
        operands[inputs + k] = outputs[k] if k < given else <PyObject *>None
        if not can_receive(<object>operands[inputs + k]):
            return False
    return True
