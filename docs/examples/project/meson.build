project('squares', 'c')

fill = static_library('fill', 'fill.c')
sum = shared_library('sum', 'sum.c')
executable('squares', 'squares.c', link_with: [fill, sum])
