# In what order may a job's elements be computed?
from numpy cimport npy_intp
from driver.program cimport Job

cdef enum Order:
    ANY_ORDER
    FORWARD  # an input runs ahead of an output: blocks are safe, threads are not
    TANGLED  # an output may overwrite what a later element reads


cdef inline Order order_between(const Job *job, int source, int target) noexcept nogil:
    cdef npy_intp size = job.program.sizes[source], target_size = job.program.sizes[target]
    cdef npy_intp stride = job.strides[source], target_stride = job.strides[target]
    cdef npy_intp span = (job.length - 1) * stride, target_span = (job.length - 1) * target_stride
    cdef npy_intp gap = job.data[source] - job.data[target]
    cdef npy_intp pitch = target_stride if target_stride > 0 else -target_stride
    if pitch < target_size:
        return TANGLED
    if gap + max(span, 0) + size <= min(target_span, 0) or gap + min(span, 0) >= max(target_span, 0) + target_size:
        return ANY_ORDER
    if size > pitch:
        return TANGLED
    if stride == target_stride and (gap == 0 or target_size <= (gap % pitch + pitch) % pitch <= pitch - size):
        return ANY_ORDER  # in place, or interleaved like two columns
    if (gap >= 0 and stride >= target_stride) if target_stride > 0 else (gap <= 0 and stride <= target_stride):
        return FORWARD
    return TANGLED


cdef inline Order order_of(const Job *job) noexcept nogil:
    cdef int source, target, order = ANY_ORDER
    if job.length > 1:
        for target in range(job.program.inputs, job.program.operands):
            for source in range(job.program.inputs):
                order = max(order, <int>order_between(job, source, target))
    return <Order>order


cdef inline bint is_fold(const Job *job) noexcept nogil:
    """NumPy copies what is tangled, except to fold: the first input then trails the output by one element."""
    return (job.length > 1 and job.program.inputs == 2 and job.program.operands == 3
            and job.strides[0] == job.strides[2] and job.data[0] + job.strides[0] == job.data[2]
            and job.program.sizes[0] == job.program.sizes[2])
