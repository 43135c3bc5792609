! Called from mixed.c, and calls back into it on the device.
subroutine print_sum(count) bind(c)
  use iso_c_binding
  implicit none
  integer(c_int), value :: count
  integer :: i, total
  interface
    integer(c_int) function doubled(x) bind(c)
      import
      !$omp declare target
      integer(c_int), value :: x
    end function
  end interface

  total = 0
  !$omp target teams distribute parallel do reduction(+: total)
  do i = 1, count
    total = total + doubled(i)
  end do
  print '(i0)', total
end subroutine
