# The parts of NumPy's ufunc API that its own .pxd leaves out.
from cpython.object cimport PyObject
from numpy cimport NPY_CASTING, npy_intp

cdef extern from "Python.h":
    ctypedef object (*Vectorcall "vectorcallfunc")(PyObject *, PyObject *const *, size_t, PyObject *)
    Py_ssize_t PyVectorcall_NARGS(size_t)
    bint PyObject_GC_IsTracked(object)
    void PyObject_GC_Track(void *)
    ctypedef struct Slot "PyType_Slot":
        int slot
        void *pfunc

cdef extern from "numpy/ufuncobject.h":
    ctypedef struct DType "PyArray_DTypeMeta":
        pass
    ctypedef struct Context "PyArrayMethod_Context":
        PyObject *caller
    ctypedef struct Spec "PyArrayMethod_Spec":
        const char *name
        int nin, nout
        NPY_CASTING casting
        Flags flags
        DType **dtypes
        Slot *slots
    ctypedef enum Flags "NPY_ARRAYMETHOD_FLAGS":
        NPY_METH_NO_FLOATINGPOINT_ERRORS
    enum: NPY_METH_strided_loop, PyUFunc_None

    ctypedef void (*ClassicLoop "PyUFuncGenericFunction")(
        char **, const npy_intp *, const npy_intp *, void *
    ) noexcept nogil
    ctypedef struct UFunc "PyUFuncObject":
        PyObject *obj
        Vectorcall vectorcall

    object PyUFunc_FromFuncAndData(
        ClassicLoop *loops, void **data, const char *types, int loop_count, int nin, int nout, int identity,
        const char *name, const char *doc, int unused
    )
    object PyUFunc_FromFuncAndDataAndSignature(
        ClassicLoop *loops, void **data, const char *types, int loop_count, int nin, int nout, int identity,
        const char *name, const char *doc, int unused, const char *signature
    )
    int PyUFunc_AddLoopFromSpec(object ufunc, Spec *) except -1
    int PyUFunc_AddPromoter(object ufunc, object dtypes, object capsule) except -1

cdef extern from "numpy/arrayobject.h":
    ctypedef struct Descr "PyArray_Descr":
        pass
    object PyArray_SimpleNewFromDescr(int nd, const npy_intp *shape, Descr *stolen)
    object PyArray_Scalar(void *data, Descr *, PyObject *base)
    Descr *PyArray_DescrNew(Descr *) except NULL
