program reductions
  implicit none
  integer, parameter :: n = 1000
  integer :: i, j, total, largest, bits, table(2, 3)
  real(8) :: halves
  complex :: turns
  logical :: all_positive

  total = 7
  largest = -1
  bits = 0
  halves = 0
  turns = 0
  all_positive = .true.
  !$omp target teams distribute parallel do num_teams(5) num_threads(70) reduction(+: total, halves, turns) &
  !$omp reduction(max: largest) reduction(ior: bits) reduction(.and.: all_positive)
  do i = 1, n
    total = total + i
    halves = halves + 0.5d0
    turns = turns + cmplx(1, -2)
    largest = max(largest, mod(i, 777))
    bits = ior(bits, 2 * i)
    all_positive = all_positive .and. i /= 900
  end do
  if (total /= 500507 .or. halves /= 500 .or. turns /= cmplx(n, -2 * n)) error stop 'sums'
  if (largest /= 776 .or. bits /= 2046 .or. all_positive) error stop 'other operators'

  total = 0
  !$omp target teams distribute reduction(+: total)
  do i = 1, n
    total = total + i
  end do
  !$omp target parallel do reduction(+: total) schedule(dynamic, 3)
  do i = 1, n
    total = total + i
  end do
  !$omp target teams loop reduction(+: total)
  do i = 1, n
    total = total + i
  end do
  !$omp target teams distribute parallel do simd reduction(+: total)
  do i = 1, n
    total = total + i
  end do
  if (total /= 4 * 500500) error stop 'each construct'

  total = 0
  !$omp target teams distribute num_teams(3) reduction(+: total)
  do j = 1, 10
    !$omp parallel do reduction(+: total)
    do i = 1, 100
      total = total + j
    end do
  end do
  if (total /= 5500) error stop 'nested'

  table = 1
  !$omp target teams distribute parallel do num_teams(3) collapse(2) reduction(+: table)
  do j = 1, 3
    do i = 1, 100
      table(mod(i, 2) + 1, j) = table(mod(i, 2) + 1, j) + i * j
    end do
  end do
  if (any([table] /= [(2550 * j + 1, 2500 * j + 1, j = 1, 3)])) error stop 'array'
  print '(a)', 'ok'
end program
