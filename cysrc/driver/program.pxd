# Runs a program of loops over strided operands, one cache-sized block at a time.
#
# Values live in numbered slots: the inputs, then the outputs, then temporaries. A contiguous
# operand's slot points into its array, and every other slot into a buffer on the stack.
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy
from libcpp.atomic cimport atomic
from numpy cimport npy_intp

from driver.copies cimport Item, copy

cdef extern from "fpstate.hpp" namespace "dm" nogil:
    enum: NEAREST
    ctypedef struct FpState:
        pass
    FpState save_fp_state()
    void restore_fp_state(FpState)
    void set_rounding(int mode)
    int isa_level()

cdef extern from * nogil:
    """
    // GCC deletes a function that only prefetches, unless it seems to have an effect.
    static inline void prefetch(const void *address) { __builtin_prefetch(address); asm volatile(""); }
    """
    void prefetch(const void *address)

cdef enum:
    MAX_OPERANDS = 32
    MAX_SLOTS = 112  # the most for which the scratch space holds MAX_LANES elements of each
    MAX_LOOP_ARRAYS = 6
    MAX_LANES = 64
    MAX_BLOCK = 1024
    SCRATCH_BYTES = 64 * 1024
    CACHE_LINE = 64
    WIDEST_ITEM = 8
    UNSET = -1  # the rounding mode, while the caller's state still holds
    LONG_PROGRAM = 5  # steps
    LONG_JOB = 64 * 1024  # elements

ctypedef void (*Loop)(char **arrays, size_t length, bint ftz, bint fast_math) noexcept nogil

cdef enum Action:
    RUN    # call `loop`
    CHECK  # fail unless every value of the slot, minus `low`, is at most `span`
    FILL   # set the slot to `low`, in the first block
    REFILL  # the same in every block

cdef struct Step:
    Action action
    int slot_count
    int slots[MAX_LOOP_ARRAYS]
    int only_operand  # the operand that alone decides the result, or -1
    Loop loop
    bint ftz, fast_math
    int rounding
    int per_item  # 2 where the loop sees each half of a pair as an element
    int size
    uint64_t low, span

cdef struct Program:
    int inputs, operands, slots, step_count
    int lanes  # loops need a multiple of this many elements
    int block  # how many elements the buffers hold
    npy_intp sizes[MAX_SLOTS]  # of the widest item that each slot holds
    npy_intp offsets[MAX_SLOTS]  # of each slot's buffer
    Step *steps
    double cost  # nanoseconds per element

cdef struct Refusal:
    int step
    uint64_t value

cdef cppclass Job:
    const Program *program
    npy_intp length
    char **data
    const npy_intp *strides
    bint folds  # each result is the next element's first input, as in reduce and accumulate
    void **iterators  # unless NULL, NumPy's iterators supply `data` and `strides`: one for each thread
    atomic[bint] stopped
    Refusal refusal  # set by whoever stops the job for a bad value


cdef inline void use_slot(Program *program, int slot, npy_intp size) noexcept nogil:
    """Makes the blocks as long as the scratch space allows. A spare line spreads the buffers over the cache's sets."""
    cdef npy_intp total = 0
    cdef int k
    program.slots, program.sizes[slot] = max(program.slots, slot + 1), max(program.sizes[slot], size)
    for k in range(program.slots):
        total += program.sizes[k]
    program.block = min(MAX_BLOCK, (SCRATCH_BYTES - program.slots * CACHE_LINE) // total & -MAX_LANES)
    for k in range(1, program.slots):
        program.offsets[k] = program.offsets[k - 1] + program.block * program.sizes[k - 1] + CACHE_LINE


cdef inline void prepare(Job *job, const Program *program, char **data, const npy_intp *strides,
                         npy_intp length) noexcept nogil:
    job.program, job.data, job.strides, job.length = program, data, strides, length
    job.folds, job.iterators = False, <void **>NULL


cdef inline void stop(Job *job, Refusal refusal) noexcept nogil:
    if not job.stopped.exchange(True):
        job.refusal = refusal


cdef inline bint find_outside(Item low, Item span, const char *array, npy_intp count, uint64_t *found) noexcept nogil:
    cdef Item value, outside = 0
    cdef npy_intp i
    for i in range(count):
        memcpy(&value, array + i * sizeof(Item), sizeof(Item))
        outside |= <Item>(value - low) > span
    if outside:
        for i in range(count):
            memcpy(&value, array + i * sizeof(Item), sizeof(Item))
            if <Item>(value - low) > span:
                found[0] = value
                break
    return outside != 0


cdef inline void prefetch_items(const Job *job, char **slots, npy_intp begin, npy_intp end) noexcept nogil:
    cdef npy_intp offset
    cdef int k
    for k in range(job.program.operands):
        if job.strides[k] == job.program.sizes[k]:
            offset = begin * job.strides[k]
            while offset < end * job.strides[k]:
                prefetch(slots[k] + offset)
                offset += CACHE_LINE


cdef inline void switch_rounding(int *current, int mode) noexcept nogil:
    # Two calls, because a switch is much quicker where the same instruction sets the same mode every time.
    if mode != current[0]:
        if mode == NEAREST:
            set_rounding(NEAREST)
        else:
            set_rounding(mode)
        current[0] = mode


cdef inline bint run_steps(Job *job, char **slots, npy_intp count, bint first, int *rounding) noexcept nogil:
    """Returns whether every value was accepted. What does not vary is computed in the first block alone."""
    cdef char *arrays[MAX_LOOP_ARRAYS]
    cdef const Step *step
    cdef uint64_t value = 0
    cdef npy_intp share = 0
    cdef int number, k
    # Memory would idle while a long program works in cache, so each step asks for a share of the next block.
    if job.program.step_count >= LONG_PROGRAM and job.length >= LONG_JOB:
        share = (count // job.program.step_count | 15) + 1
    for number in range(job.program.step_count):
        step = &job.program.steps[number]
        if share:
            prefetch_items(job, slots, count + number * share, count + min((number + 1) * share, count))
        if not first and (step.action == FILL or step.only_operand >= 0 and job.strides[step.only_operand] == 0):
            continue
        for k in range(step.slot_count):
            arrays[k] = slots[step.slots[k]]
        if step.action == RUN:
            switch_rounding(rounding, step.rounding)
            step.loop(arrays, count * step.per_item, step.ftz, step.fast_math)
        elif step.action != CHECK:
            copy(arrays[0], step.size, <const char *>&step.low, 0, count, step.size)
        elif (find_outside(<uint32_t>step.low, <uint32_t>step.span, arrays[0], count, &value) if step.size == 4
              else find_outside(step.low, step.span, arrays[0], count, &value)):
            stop(job, Refusal(number, value))
            return False
    return True


cdef inline void run_blocks(Job *job, char *buffers, npy_intp begin, npy_intp end) noexcept nogil:
    cdef const Program *program = job.program
    cdef char *slots[MAX_SLOTS]
    cdef char *address
    cdef npy_intp lanes = program.lanes, block = program.block, count, size, stride
    cdef bint first = True, unbuffered = program.slots == program.operands
    cdef int k, rounding = UNSET
    for k in range(program.operands):
        unbuffered &= job.strides[k] == program.sizes[k]
    for k in range(program.operands, program.slots):
        slots[k] = buffers + program.offsets[k]

    while begin < end:
        count = end - begin if unbuffered else min(end - begin, block)
        if count > lanes:
            count &= -lanes
        for k in range(program.operands):
            size, stride = program.sizes[k], job.strides[k]
            address = job.data[k] + begin * stride
            slots[k] = address if count >= lanes and stride == size else buffers + program.offsets[k]
            if k < program.inputs and slots[k] != address and (stride != 0 or first):
                if count < lanes:  # spare lanes repeat a real value, so they add no special case
                    copy(slots[k], size, address, 0, lanes, size)
                if count > 1:
                    copy(slots[k], size, address, stride, count, size)
        if not run_steps(job, slots, max(count, lanes), first, &rounding):
            return
        for k in range(program.inputs, program.operands):
            size, stride = program.sizes[k], job.strides[k]
            if count < lanes or stride != size:
                copy(job.data[k] + begin * stride, stride, slots[k], size, count, size)
        begin += count
        first = False


cdef inline void run_fold(Job *job, char *buffers, npy_intp begin, npy_intp end) noexcept nogil:
    """The running result stays in a whole vector, so the next element loads it just as it was stored.

    Only its first lane counts. The others fold the values that follow, which saves broadcasting each one.
    """
    cdef char[(MAX_BLOCK + MAX_LANES) * WIDEST_ITEM] values
    cdef char *slots[MAX_SLOTS]
    cdef npy_intp lanes = job.program.lanes, size = job.program.sizes[0], value_size = job.program.sizes[1], count, i
    cdef int rounding = UNSET
    for i in range(2, job.program.slots):
        slots[i] = buffers + job.program.offsets[i]
    slots[0] = slots[2]
    copy(slots[0], size, job.data[0] + begin * job.strides[0], 0, lanes, size)
    while begin < end:
        count = min(end - begin, MAX_BLOCK)
        copy(values, value_size, job.data[1] + begin * job.strides[1], job.strides[1], count, value_size)
        copy(&values[count * value_size], value_size, values, 0, lanes, value_size)
        for i in range(count):
            slots[1] = &values[i * value_size]
            if not run_steps(job, slots, lanes, True, &rounding):
                return
            copy(job.data[2] + (begin + i) * job.strides[2], 0, slots[2], 0, 1, size)
        begin += count


cdef inline void run_range(Job *job, npy_intp begin, npy_intp end) noexcept nogil:
    """Runs elements `begin` to `end`, and leaves the floating-point state as it was."""
    cdef char scratch[SCRATCH_BYTES + CACHE_LINE]
    cdef char *buffers = &scratch[0] + (-<size_t>&scratch[0]) % CACHE_LINE
    cdef FpState saved = save_fp_state()
    cdef int output = job.program.inputs
    cdef npy_intp head = 0
    if job.folds:
        run_fold(job, buffers, begin, end)
    else:
        if end - begin >= 4 * MAX_BLOCK:  # stores that straddle cache lines cost double
            head = (-<size_t>(job.data[output] + begin * job.strides[output])) % CACHE_LINE // job.program.sizes[output]
        if head:
            run_blocks(job, buffers, begin, begin + head)
        run_blocks(job, buffers, begin + head, end)
    restore_fp_state(saved)
