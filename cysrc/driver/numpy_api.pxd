# The parts of NumPy's API that its own .pxd leaves out.
from cpython.object cimport PyObject
from libc.stdint cimport uint32_t
from numpy cimport NPY_CASTING, NPY_ORDER, npy_intp

cdef extern from "Python.h":
    ctypedef object (*Vectorcall "vectorcallfunc")(PyObject *, PyObject *const *, size_t, PyObject *)
    object PyObject_Vectorcall(object, PyObject *const *, size_t, PyObject *)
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
    object PyArray_Empty(int nd, const npy_intp *shape, Descr *stolen, bint fortran)
    object PyArray_Scalar(void *data, Descr *, PyObject *base)
    Descr *PyArray_DescrNew(Descr *) except NULL

    ctypedef struct Iterator "NpyIter":
        pass
    ctypedef int Advance "NpyIter_IterNextFunc"(Iterator *) noexcept nogil
    ctypedef struct Array "PyArrayObject":
        pass
    enum:
        NPY_ITER_EXTERNAL_LOOP, NPY_ITER_BUFFERED, NPY_ITER_GROWINNER, NPY_ITER_DELAY_BUFALLOC, NPY_ITER_RANGED
        NPY_ITER_ZEROSIZE_OK, NPY_ITER_COPY_IF_OVERLAP, NPY_ITER_OVERLAP_ASSUME_ELEMENTWISE
        NPY_ITER_READONLY, NPY_ITER_WRITEONLY, NPY_ITER_ALLOCATE, NPY_ITER_NO_BROADCAST
    Iterator *NpyIter_MultiNew(int count, Array **, uint32_t flags, NPY_ORDER, NPY_CASTING, uint32_t *operand_flags,
                               Descr **) except NULL
    Iterator *NpyIter_Copy(Iterator *) except NULL
    int NpyIter_Deallocate(Iterator *) except 0
    npy_intp NpyIter_GetIterSize(Iterator *)
    Array **NpyIter_GetOperandArray(Iterator *)
    # Given a place for their message, these two need no GIL.
    Advance *NpyIter_GetIterNext(Iterator *, char **message) nogil
    bint NpyIter_ResetToIterIndexRange(Iterator *, npy_intp begin, npy_intp end, char **message) nogil
    char **NpyIter_GetDataPtrArray(Iterator *) nogil
    npy_intp *NpyIter_GetInnerStrideArray(Iterator *) nogil
    npy_intp *NpyIter_GetInnerLoopSizePtr(Iterator *) nogil
