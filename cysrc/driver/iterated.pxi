# Runs a call of any layout with NumPy's iterator, which broadcasts, and buffers short rows. A ufunc
# would hand over one row at a time. Here each thread has a copy of the iterator, and takes whole chunks.

cdef enum:
    NO_MEMORY = -1  # in the place of a refusing step
    ITERATOR_FLAGS = (NPY_ITER_EXTERNAL_LOOP | NPY_ITER_BUFFERED | NPY_ITER_GROWINNER | NPY_ITER_DELAY_BUFALLOC
                      | NPY_ITER_RANGED | NPY_ITER_ZEROSIZE_OK | NPY_ITER_COPY_IF_OVERLAP)
    INPUT_FLAGS = NPY_ITER_READONLY | NPY_ITER_OVERLAP_ASSUME_ELEMENTWISE
    OUTPUT_FLAGS = NPY_ITER_WRITEONLY | NPY_ITER_OVERLAP_ASSUME_ELEMENTWISE | NPY_ITER_ALLOCATE | NPY_ITER_NO_BROADCAST


cdef void run_rows(Job *job, Iterator *iterator, npy_intp begin, npy_intp end) noexcept nogil:
    cdef Job row
    cdef char *message
    cdef Advance *advance = NpyIter_GetIterNext(iterator, &message)
    if not NpyIter_ResetToIterIndexRange(iterator, begin, end, &message):
        stop(job, Refusal(NO_MEMORY, 0))
        return
    while True:
        prepare(&row, job.program, NpyIter_GetDataPtrArray(iterator), NpyIter_GetInnerStrideArray(iterator),
                NpyIter_GetInnerLoopSizePtr(iterator)[0])
        run_range(&row, 0, row.length)
        if row.stopped.load():
            stop(job, row.refusal)
            return
        if not advance(iterator):
            return


cdef run_iterated(Plan plan, PyObject **operands):
    """The operands are arrays, or None for an output to allocate."""
    cdef Job job
    cdef int k, inputs = plan.program.inputs, total = plan.program.operands
    cdef PyObject *arrays[MAX_OPERANDS]
    cdef uint32_t flags[MAX_OPERANDS]
    cdef vector[void *] iterators
    cdef Iterator *first
    for k in range(total):
        arrays[k] = <PyObject *>NULL if <object>operands[k] is None else operands[k]
        flags[k] = INPUT_FLAGS if k < inputs else OUTPUT_FLAGS
    first = NpyIter_MultiNew(total, <Array **>arrays, ITERATOR_FLAGS, cnp.NPY_KEEPORDER, cnp.NPY_SAFE_CASTING, flags,
                             <Descr **>PySequence_Fast_ITEMS(plan.loop_dtypes))
    iterators.push_back(first)
    try:
        prepare(&job, &plan.program, NULL, NULL, NpyIter_GetIterSize(first))
        for k in range(1, threads_for(&job)):
            iterators.push_back(NpyIter_Copy(first))
        job.iterators = iterators.data()
        if job.length:
            run_from_python(plan, &job, iterators.size())
        results = [<object>arrays[k] if arrays[k] else allocated_result(first, k) for k in range(inputs, total)]
    finally:
        for k in range(<int>iterators.size()):
            NpyIter_Deallocate(<Iterator *>iterators[k])  # which writes back what overlap made it copy
    return results[0] if total - inputs == 1 else tuple(results)


cdef allocated_result(Iterator *iterator, int k):
    cdef cnp.ndarray array = <cnp.ndarray>NpyIter_GetOperandArray(iterator)[k]
    return array if array.ndim else array[()]
