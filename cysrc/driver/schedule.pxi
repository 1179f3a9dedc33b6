# Shares a job between threads, and lets Ctrl-C end it.
#
# The caller works too, and waits only for the chunks that others took. On a busy machine a helper
# may not run until the work is done: it then finds the queue empty, and costs the call nothing.
from cpython.exc cimport PyErr_CheckSignals
from libcpp.atomic cimport atomic
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

cdef extern from "<sched.h>" nogil:
    int sched_yield()

cdef extern from *:
    """
    static thread_local double unwatched_work, last_watch;
    """
    # Per thread rather than per job: NumPy may split one call into many short ones.
    double unwatched_work, last_watch

cdef enum:
    MAX_THREADS = 256

# All in nanoseconds.
cdef double WORK_PER_THREAD = 60e3
cdef double WORK_PER_CHUNK = 1e6
cdef double WATCH_INTERVAL = 100e6

cdef int thread_limit = 1

cdef cppclass Queue:
    Job *job  # valid only for a thread that is `working` and has taken a chunk
    npy_intp length, chunk
    atomic[npy_intp] taken
    atomic[int] joined, working, owners


def set_thread_limit(count):
    global thread_limit
    thread_limit = min(count, MAX_THREADS)


def get_thread_limit():
    return thread_limit


cdef int watch_for_signals(double work) except -1 nogil:
    global unwatched_work, last_watch
    cdef timespec now
    unwatched_work += work
    if unwatched_work >= WORK_PER_CHUNK:
        unwatched_work = 0
        clock_gettime(CLOCK_MONOTONIC, &now)
        if now.tv_sec * 1e9 + now.tv_nsec - last_watch >= WATCH_INTERVAL:
            last_watch = now.tv_sec * 1e9 + now.tv_nsec
            with gil:
                PyErr_CheckSignals()
    return 0


cdef void run_chunk(Job *job, int thread, npy_intp begin, npy_intp end) noexcept nogil:
    if job.iterators:
        run_rows(job, <Iterator *>job.iterators[thread], begin, end)
    else:
        run_range(job, begin, end)


cdef bint run_next_chunk(Queue *queue, int thread) noexcept nogil:
    cdef npy_intp begin = queue.taken.fetch_add(queue.chunk)
    if begin >= queue.length or queue.job.stopped.load():
        return False
    run_chunk(queue.job, thread, begin, min(begin + queue.chunk, queue.length))
    return True


cdef void release(Queue *queue) noexcept nogil:
    if queue.owners.fetch_sub(1) == 1:
        del queue


cdef void work(void *argument) noexcept nogil:
    cdef Queue *queue = <Queue *>argument
    cdef int thread = 1 + queue.joined.fetch_add(1)
    queue.working.fetch_add(1)
    while run_next_chunk(queue, thread):
        pass
    queue.working.fetch_sub(1)
    release(queue)


cdef int threads_for(const Job *job) noexcept nogil:
    return max(1, <int>min(<double>thread_limit, job.length * job.program.cost / WORK_PER_THREAD))


cdef int run_job(Job *job, int threads) except -1 nogil:
    """Raises only what a signal handler raises. A refused value leaves job.stopped set."""
    cdef double cost = job.program.cost * (MAX_LANES if job.folds else 1)
    cdef Queue *queue
    cdef int helpers, _
    if job.length * cost < 2 * WORK_PER_THREAD:
        run_chunk(job, 0, 0, job.length)
        return watch_for_signals(job.length * cost)

    helpers = grow_pool(threads - 1)
    queue = new Queue()
    queue.job, queue.length = job, job.length
    queue.owners.store(1 + helpers)
    queue.chunk = (min(<npy_intp>(WORK_PER_CHUNK / cost), job.length // (8 + 8 * helpers)) | MAX_BLOCK - 1) + 1
    for _ in range(helpers):
        invite(work, queue)
    try:
        while run_next_chunk(queue, 0):
            watch_for_signals(queue.chunk * cost)
    finally:
        queue.taken.store(job.length)
        while queue.working.load():
            sched_yield()
        release(queue)
    return 0
