;; Python's own random numbers: the Mersenne Twister of Matsumoto and Nishimura.
;;
;; Seeding one costs as much as a short battle, so sixteen are seeded at once, side by side: word N
;; of all sixteen lies in the 64 bytes at $twisters + 64 * N. Their keys lie likewise at $keys.
;; Four at a time are then copied out to $streams. A stream is 4,992 bytes: the 624 words of one
;; twister, and the 624 that follow from them. The module's builder supplies the addresses.

(global $stream (mut i32) (i32.const 0))  ;; The address of the stream in use.
(global $word (mut i32) (i32.const 0))    ;; The address of its next word to be twisted.

;; The address of word $number.
(func $row (param $number i32) (result i32)
  (i32.add (global.get $twisters) (i32.shl (local.get $number) (i32.const 6))))

;; The state that all seeding starts from is made once, and kept in the 624 rows after the twisters.
;; The row after those stays 0.
(func $prepare_twisters (local $i i32) (local $at i32) (local $value i32)
  (local.set $value (i32.const 19650218))
  (local.set $at (call $row (i32.const 624)))
  (loop $rows
    (v128.store offset=0 (local.get $at) (i32x4.splat (local.get $value)))
    (v128.store offset=16 (local.get $at) (i32x4.splat (local.get $value)))
    (v128.store offset=32 (local.get $at) (i32x4.splat (local.get $value)))
    (v128.store offset=48 (local.get $at) (i32x4.splat (local.get $value)))
    (local.set $at (i32.add (local.get $at) (i32.const 64)))
    (local.set $i (i32.add (local.get $i) (i32.const 1)))
    (local.set $value
      (i32.add (local.get $i)
        (i32.mul (i32.const 1812433253)
          (i32.xor (local.get $value) (i32.shr_u (local.get $value) (i32.const 30))))))
    (br_if $rows (i32.lt_u (local.get $i) (i32.const 624)))))
(start $prepare_twisters)

;; Two passes round the state: the first mixes the key in, and the second spreads it. A step is
;;     word = (word ^ scrambled(previous) * factor) + addend + extra
;; written out for each quarter of a row, so that the previous row stays in $a, $b, $c and $d.
(func $seed_twisters (param $key_length i32)
  (local $step i32) (local $i i32) (local $j i32) (local $at i32) (local $addends i32)
  (local $factor v128) (local $extra v128)
  (local $a v128) (local $b v128) (local $c v128) (local $d v128)
  (memory.copy (global.get $twisters) (call $row (i32.const 624)) (i32.const 39936))
  (local.set $a (local.tee $b (local.tee $c (local.tee $d (v128.load (global.get $twisters))))))
  (local.set $i (i32.const 1))
  (loop $steps
    (local.set $at (i32.add (global.get $twisters) (i32.shl (local.get $i) (i32.const 6))))
    (if (i32.lt_u (local.get $step) (i32.const 624))
      (then
        (local.set $factor (i32x4.splat (i32.const 1664525)))
        (local.set $addends (i32.add (global.get $keys) (i32.shl (local.get $j) (i32.const 6))))
        (local.set $extra (i32x4.splat (local.get $j)))
        (if (i32.eq (local.tee $j (i32.add (local.get $j) (i32.const 1))) (local.get $key_length))
          (then (local.set $j (i32.const 0)))))
      (else
        (local.set $factor (i32x4.splat (i32.const 1566083941)))
        (local.set $addends (i32.add (global.get $twisters) (i32.const 79872)))  ;; The row of 0s.
        (local.set $extra (i32x4.splat (i32.sub (i32.const 0) (local.get $i))))))
    (v128.store offset=0 (local.get $at) (local.tee $a
      (i32x4.add
        (i32x4.add (v128.load offset=0 (local.get $addends)) (local.get $extra))
        (v128.xor (v128.load offset=0 (local.get $at))
          (i32x4.mul (local.get $factor)
            (v128.xor (local.get $a) (i32x4.shr_u (local.get $a) (i32.const 30))))))))
    (v128.store offset=16 (local.get $at) (local.tee $b
      (i32x4.add
        (i32x4.add (v128.load offset=16 (local.get $addends)) (local.get $extra))
        (v128.xor (v128.load offset=16 (local.get $at))
          (i32x4.mul (local.get $factor)
            (v128.xor (local.get $b) (i32x4.shr_u (local.get $b) (i32.const 30))))))))
    (v128.store offset=32 (local.get $at) (local.tee $c
      (i32x4.add
        (i32x4.add (v128.load offset=32 (local.get $addends)) (local.get $extra))
        (v128.xor (v128.load offset=32 (local.get $at))
          (i32x4.mul (local.get $factor)
            (v128.xor (local.get $c) (i32x4.shr_u (local.get $c) (i32.const 30))))))))
    (v128.store offset=48 (local.get $at) (local.tee $d
      (i32x4.add
        (i32x4.add (v128.load offset=48 (local.get $addends)) (local.get $extra))
        (v128.xor (v128.load offset=48 (local.get $at))
          (i32x4.mul (local.get $factor)
            (v128.xor (local.get $d) (i32x4.shr_u (local.get $d) (i32.const 30))))))))
    (if (i32.eq (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 624))
      (then (local.set $i (i32.const 1))))
    (br_if $steps
      (i32.lt_u (local.tee $step (i32.add (local.get $step) (i32.const 1))) (i32.const 1247)))))

;; Copies four twisters, from $lane on, to their streams. It takes two rows at a time.
(func $copy_to_streams (param $lane i32)
  (local $from i32) (local $to i32) (local $end i32)
  (local $a v128) (local $b v128) (local $low v128) (local $high v128)
  (local.set $from (i32.add (global.get $twisters) (i32.shl (local.get $lane) (i32.const 2))))
  (local.set $to (global.get $stream))
  (local.set $end (i32.add (local.get $to) (i32.const 2496)))
  (loop $rows
    (local.set $a (v128.load (local.get $from)))
    (local.set $b (v128.load offset=64 (local.get $from)))
    (local.set $low (i8x16.shuffle 0 1 2 3 16 17 18 19 4 5 6 7 20 21 22 23 (local.get $a) (local.get $b)))
    (local.set $high (i8x16.shuffle 8 9 10 11 24 25 26 27 12 13 14 15 28 29 30 31 (local.get $a) (local.get $b)))
    (v128.store64_lane 0 (local.get $to) (local.get $low))
    (v128.store64_lane offset=4992 1 (local.get $to) (local.get $low))
    (v128.store64_lane offset=9984 0 (local.get $to) (local.get $high))
    (v128.store64_lane offset=14976 1 (local.get $to) (local.get $high))
    (local.set $from (i32.add (local.get $from) (i32.const 128)))
    (br_if $rows
      (i32.ne (local.tee $to (i32.add (local.get $to) (i32.const 8))) (local.get $end)))))

;; The lanes must be used in order.
(func $use_twister (param $lane i32) (local $place i32)
  (local.set $place (i32.and (local.get $lane) (i32.const 3)))
  (global.set $stream (i32.add (global.get $streams) (i32.mul (local.get $place) (i32.const 4992))))
  (if (i32.eqz (local.get $place)) (then (call $copy_to_streams (local.get $lane))))
  (i32.store (global.get $stream) (i32.const 0x80000000))
  (global.set $word (global.get $stream)))

;; Fills the 192 bytes at $to with the next 24 values of `random()`, as floats. Each is 27 bits of
;; one word and 26 of the next, over 2^53. Four words are made at once: each is twisted with the word
;; after it and the one 397 on, is kept 624 on, and is then tempered.
(func $draw_fractions (param $to i32)
  (local $at i32) (local $end i32) (local $y v128)
  (local.set $at (global.get $word))
  (if (i32.eq (local.get $at) (i32.add (global.get $stream) (i32.const 2496)))
    (then
      (memory.copy (global.get $stream) (local.get $at) (i32.const 2496))
      (local.set $at (global.get $stream))))
  (global.set $word (local.tee $end (i32.add (local.get $at) (i32.const 192))))
  (loop $words
    (local.set $y
      (v128.bitselect (v128.load (local.get $at)) (v128.load offset=4 (local.get $at))
        (i32x4.splat (i32.const 0x80000000))))
    (local.set $y
      (v128.xor
        (v128.xor (v128.load offset=1588 (local.get $at)) (i32x4.shr_u (local.get $y) (i32.const 1)))
        (v128.and
          (i32x4.shr_s (i32x4.shl (local.get $y) (i32.const 31)) (i32.const 31))
          (i32x4.splat (i32.const 0x9908b0df)))))
    (v128.store offset=2496 (local.get $at) (local.get $y))
    (local.set $y (v128.xor (local.get $y) (i32x4.shr_u (local.get $y) (i32.const 11))))
    (local.set $y
      (v128.xor (local.get $y)
        (v128.and (i32x4.shl (local.get $y) (i32.const 7)) (i32x4.splat (i32.const 0x9d2c5680)))))
    (local.set $y
      (v128.xor (local.get $y)
        (v128.and (i32x4.shl (local.get $y) (i32.const 15)) (i32x4.splat (i32.const 0xefc60000)))))
    (local.set $y (v128.xor (local.get $y) (i32x4.shr_u (local.get $y) (i32.const 18))))
    (v128.store (local.get $to)
      (f64x2.add
        (f64x2.mul (f64x2.splat (f64.const 0x1p-27))
          (f64x2.convert_low_i32x4_s
            (i32x4.shr_u
              (i8x16.shuffle 0 1 2 3 8 9 10 11 0 1 2 3 8 9 10 11 (local.get $y) (local.get $y))
              (i32.const 5))))
        (f64x2.mul (f64x2.splat (f64.const 0x1p-53))
          (f64x2.convert_low_i32x4_s
            (i32x4.shr_u
              (i8x16.shuffle 4 5 6 7 12 13 14 15 4 5 6 7 12 13 14 15 (local.get $y) (local.get $y))
              (i32.const 6))))))
    (local.set $to (i32.add (local.get $to) (i32.const 16)))
    (br_if $words
      (i32.ne (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $end)))))
