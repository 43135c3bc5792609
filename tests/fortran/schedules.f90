! Which thread and team get each iteration, and what has finished when.
program schedules
  use omp_lib
  implicit none
  integer, parameter :: n = 203
  integer :: thread(0:n - 1), team(0:n - 1), counts(0:n - 1), copy(0:n - 1), indices(0:n - 1)
  integer :: i, j, k, chunk, next, last, nest(3, 0:6, 5)
  integer(8) :: wide
  logical :: on_host

  indices = [(i, i = 0, n - 1)]
  !$omp target map(from: on_host)
  on_host = omp_is_initial_device()
  !$omp end target
  if (on_host) error stop 'ran on the host'

  !$omp target parallel do schedule(static, 4) num_threads(7)
  do i = 0, n - 1
    thread(i) = omp_get_thread_num()
  end do
  if (any(thread /= mod(indices / 4, 7))) error stop 'static, 4'

  !$omp target parallel do schedule(static) num_threads(7)
  do i = 0, n - 1
    thread(i) = omp_get_thread_num()
  end do
  if (any(thread /= indices / 29)) error stop 'static'

  chunk = 3
  !$omp target teams distribute parallel do num_threads(50) thread_limit(chunk)
  do i = 0, n - 1
    counts(i) = omp_get_num_threads()
  end do
  if (any(counts /= 3)) error stop 'thread_limit'

  !$omp target teams distribute parallel do num_teams(4) num_threads(5) &
  !$omp dist_schedule(static, 10 * chunk) schedule(static, chunk)
  do wide = 0, n - 1
    thread(wide) = omp_get_thread_num()
    team(wide) = omp_get_team_num()
  end do
  if (any(team /= mod(indices / 30, 4))) error stop 'dist_schedule, combined'
  if (any(thread /= mod(mod(indices, 30) / 3, 5))) error stop 'schedule, combined'

  !$omp target teams distribute num_teams(3) dist_schedule(static, chunk)
  do i = 0, n - 1
    team(i) = omp_get_team_num()
  end do
  if (any(team /= mod(indices / 3, 3))) error stop 'dist_schedule'

  counts = 0
  !$omp target teams distribute parallel do num_teams(1) schedule(dynamic, 7)
  do i = 0, n - 1
    counts(i) = counts(i) + 1
    thread(i) = omp_get_thread_num()
  end do
  if (any(thread /= thread(indices / 7 * 7))) error stop 'dynamic, 7'
  !$omp target teams distribute parallel do num_teams(3) schedule(guided)
  do i = 0, n - 1
    counts(i) = counts(i) + 1
  end do
  if (any(counts /= 2)) error stop 'dynamic and guided'

  next = 0
  !$omp target parallel do ordered schedule(static, 2) num_threads(9) map(next)
  do i = 0, n - 1
    !$omp ordered
    counts(next) = i
    next = next + 1
    !$omp end ordered
  end do
  if (any(counts /= indices)) error stop 'ordered'

  !$omp target parallel
  !$omp do
  do i = 0, n - 1
    counts(i) = 5 * i
  end do
  !$omp do
  do i = 0, n - 1
    copy(i) = counts(n - 1 - i)
  end do
  !$omp end target parallel
  if (any(copy /= 5 * (n - 1 - indices))) error stop 'barrier after a loop'

  next = 0
  !$omp target map(next, last)
  next = next + 1
  !$omp parallel do lastprivate(last)
  do i = 0, n - 1
    counts(i) = next
    last = i
  end do
  !$omp end target
  if (next /= 1 .or. any(counts /= 1) .or. last /= n - 1) error stop 'code beside a loop'

  nest = 0
  !$omp target teams distribute parallel do collapse(3) schedule(static, 4)
  do k = 5, 1, -2
    do j = 0, 6
      do i = 1, 3
        nest(i, j, k) = nest(i, j, k) + 100 * k + 10 * j + i
      end do
    end do
  end do
  if (any([nest] /= [(((mod(k, 2) * (100 * k + 10 * j + i), i = 1, 3), j = 0, 6), k = 1, 5)])) error stop 'collapse'
  print '(a)', 'ok'
end program
