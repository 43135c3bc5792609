program arrays
  use fields
  implicit none
  real, allocatable :: grid(:, :), squares(:)
  integer :: i

  allocate (grid(-1:48, 3), source=1.0)
  squares = [(real(i * i), i = 1, 50)]
  call add_roots(grid, squares)
  if (any(grid /= spread([(i + 1.0, i = 1, 50)], 2, 3))) error stop 'assumed shape'

  gain = 3
  !$omp target update to(gain)
  !$omp target teams distribute parallel do map(grid)
  do i = lbound(grid, 1), ubound(grid, 1)
    grid(i, 2) = amplified(grid(i, 1))
  end do
  if (any(grid(:, 2) /= 3 * grid(:, 1))) error stop 'allocatable'
  print '(a)', 'ok'
end program
