# Threads that sleep until a call invites them to help. They are kept, because Linux may leave a
# new thread waiting behind its parent for milliseconds, while it wakes an old one on an idle core.
from libcpp.deque cimport deque

ctypedef void (*ForkHandler)() noexcept nogil

cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_t:
        pass
    ctypedef struct pthread_mutex_t:
        pass
    ctypedef struct pthread_cond_t:
        pass
    int pthread_create(pthread_t *, void *attributes, void *(*)(void *) noexcept nogil, void *argument)
    int pthread_atfork(ForkHandler prepare, ForkHandler in_parent, ForkHandler in_child)
    int pthread_mutex_init(pthread_mutex_t *, void *attributes)
    int pthread_mutex_lock(pthread_mutex_t *)
    int pthread_mutex_unlock(pthread_mutex_t *)
    int pthread_cond_init(pthread_cond_t *, void *attributes)
    int pthread_cond_wait(pthread_cond_t *, pthread_mutex_t *)
    int pthread_cond_signal(pthread_cond_t *)

ctypedef void (*Task)(void *argument) noexcept nogil

cdef struct Invitation:
    Task task
    void *argument

cdef cppclass Pool:
    pthread_mutex_t lock
    pthread_cond_t invited
    deque[Invitation] invitations
    int size

cdef Pool *pool


cdef void reset_pool() noexcept nogil:
    """A forked child has none of the threads, and may have inherited the lock held, so it abandons the old pool."""
    global pool
    pool = new Pool()
    pthread_mutex_init(&pool.lock, NULL)
    pthread_cond_init(&pool.invited, NULL)


cdef void *serve(void *unused) noexcept nogil:
    cdef Invitation invitation
    while True:
        pthread_mutex_lock(&pool.lock)
        while pool.invitations.empty():
            pthread_cond_wait(&pool.invited, &pool.lock)
        invitation = pool.invitations.front()
        pool.invitations.pop_front()
        pthread_mutex_unlock(&pool.lock)
        invitation.task(invitation.argument)


cdef int grow_pool(int wanted) noexcept nogil:
    """How many threads can be invited. It is fewer than `wanted` if the system refuses more."""
    cdef pthread_t thread
    pthread_mutex_lock(&pool.lock)
    while pool.size < wanted and pthread_create(&thread, NULL, serve, NULL) == 0:
        pool.size += 1
    wanted = min(wanted, pool.size)
    pthread_mutex_unlock(&pool.lock)
    return wanted


cdef void invite(Task task, void *argument) noexcept nogil:
    pthread_mutex_lock(&pool.lock)
    pool.invitations.push_back(Invitation(task, argument))
    pthread_mutex_unlock(&pool.lock)
    pthread_cond_signal(&pool.invited)


reset_pool()
pthread_atfork(NULL, NULL, reset_pool)
