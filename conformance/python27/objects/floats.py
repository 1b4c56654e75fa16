# float and complex: twelve digits in str(), rounding away from zero, and the old operators.
# level: 1
import sys


def show(lines):
    for line in lines.strip().split('\n'):
        for source in line.split(' ;; '):
            try:
                print source, '->', repr(eval(source))
            except Exception, error:
                print source, '!!', type(error).__name__, error


show(r'''
str(1 / 3.) ;; str(1e11) ;; str(1e12) ;; str(123456789012.5) ;; str(.1 + .2) ;; str(1e-5) ;; str(-0.) ;; str(float('nan')) ;; .1 + .2
format(1 / 3., '') ;; format(1 / 3., '20') ;; format(1 / 3., '.3') ;; format(1e15, '.>20') ;; '{} {!r} {:f}'.format(1 / 3., 1 / 3., .5)
round(.5) ;; round(-1.5) ;; round(2.5) ;; round(2.675, 2) ;; round(.125, 2) ;; round(-.375, 2) ;; round(25, -1) ;; round(1250L, -2)
round(7) ;; round(1e300, -299) ;; round(1.5, 400) ;; round(1.5, -400) ;; round(float('inf')) ;; round('1') ;; round(number=.15, ndigits=1)
float('1.5 ') ;; float(u'\u0661.5') ;; float('1_0') ;; float('x') ;; float('1x') ;; float('') ;; float([]) ;; float(x=2) ;; float(1j)
1. / 0 ;; 1. % 0 ;; 1. // 0 ;; (-8.) ** .5 ;; (-8) ** .5 ;; 0. ** -1 ;; long(1.5) ;; (1.5).__coerce__(1) ;; (7.).__div__(2)
format(1., '#f') ;; format(1000, '_d') ;; format(-0., 'zf') ;; sum([.1] * 10) ;; sum([1e100, 1., -1e100]) ;; hasattr(1., '__round__') ;; hasattr(1., '__floor__')
str(1j / 3) ;; str(1 / 3. - 1j) ;; 1j / 3 ;; (4 + 2j) / 2 ;; 1j / 0 ;; 1j < 2j ;; 1j < 1 ;; 1j < 'a' ;; 1j == 1j ;; cmp(1j, 2j)
(5 + 1j) // 2 ;; (5 + 1j) % 2 ;; divmod(5 + 1j, 2) ;; long(1j) ;; complex('1_0') ;; complex(1L, 2L) ;; format(1j / 3, '20')
''')
