! A module whose procedures and variable are used on the device by another file.
module fields
  implicit none
  real :: gain = 1
  !$omp declare target(gain)
contains
  real function amplified(x)
    !$omp declare target
    real, intent(in) :: x
    amplified = gain * x
  end function

  subroutine add_roots(to, from)
    real, intent(inout) :: to(:, :)
    real, intent(in) :: from(:)
    integer :: i, j
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, size(to, 2)
      do i = 1, size(to, 1)
        to(i, j) = to(i, j) + sqrt(from(i)) * cos(0 * from(i))
      end do
    end do
  end subroutine
end module
