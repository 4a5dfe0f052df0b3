;; Python's own random numbers: the Mersenne Twister of Matsumoto and Nishimura.
;;
;; Seeding one costs as much as a short battle, so sixteen are seeded at once, side by side: word N
;; of all sixteen lies in the 64 bytes at $twisters + 64 * N. Their keys lie likewise at $keys.
;; A word is twisted only as it is needed. The module's builder supplies both addresses.

(global $lane (mut i32) (i32.const 0))   ;; The address of word 0 of the twister in use.
(global $word (mut i32) (i32.const 0))   ;; 64 times the number of its next word.
(global $drawn (mut i32) (i32.const 0))

;; One step of seeding, for all sixteen: word = (word ^ scrambled(previous) * factor) + addend.
;; The addend is the 64 bytes at $addends, and $extra as well.
(func $mix (param $at i32) (param $factor i32) (param $addends i32) (param $extra i32)
  (local $end i32) (local $previous v128)
  (local.set $end (i32.add (local.get $at) (i32.const 64)))
  (loop $quarter
    (local.set $previous (v128.load (i32.sub (local.get $at) (i32.const 64))))
    (v128.store (local.get $at)
      (i32x4.add
        (v128.xor
          (v128.load (local.get $at))
          (i32x4.mul
            (v128.xor (local.get $previous) (i32x4.shr_u (local.get $previous) (i32.const 30)))
            (i32x4.splat (local.get $factor))))
        (i32x4.add (v128.load (local.get $addends)) (i32x4.splat (local.get $extra)))))
    (local.set $addends (i32.add (local.get $addends) (i32.const 16)))
    (br_if $quarter
      (i32.ne (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $end)))))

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

;; Two passes round the state: the first mixes the key in, and the second spreads it.
(func $seed_twisters (param $key_length i32)
  (local $step i32) (local $i i32) (local $j i32) (local $at i32) (local $zeros i32)
  (memory.copy (global.get $twisters) (call $row (i32.const 624)) (i32.const 39936))
  (local.set $zeros (call $row (i32.const 1248)))
  (local.set $i (i32.const 1))
  (loop $steps
    (local.set $at (i32.add (global.get $twisters) (i32.shl (local.get $i) (i32.const 6))))
    (if (i32.lt_u (local.get $step) (i32.const 624))
      (then
        (call $mix (local.get $at) (i32.const 1664525)
          (i32.add (global.get $keys) (i32.shl (local.get $j) (i32.const 6))) (local.get $j))
        (if (i32.eq (local.tee $j (i32.add (local.get $j) (i32.const 1))) (local.get $key_length))
          (then (local.set $j (i32.const 0)))))
      (else
        (call $mix (local.get $at) (i32.const 1566083941)
          (local.get $zeros) (i32.sub (i32.const 0) (local.get $i)))))
    (if (i32.eq (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 624))
      (then
        (memory.copy (global.get $twisters) (local.get $at) (i32.const 64))
        (local.set $i (i32.const 1))))
    (br_if $steps
      (i32.lt_u (local.tee $step (i32.add (local.get $step) (i32.const 1))) (i32.const 1247)))))

(func $use_twister (param $lane i32)
  (global.set $lane (i32.add (global.get $twisters) (i32.shl (local.get $lane) (i32.const 2))))
  (i32.store (global.get $lane) (i32.const 0x80000000))
  (global.set $word (i32.const 0))
  (global.set $drawn (i32.const 0)))

;; `int(random() * sides)`, where `random()` is 27 bits of one word and 26 of the next, over 2^53.
;; The two are made side by side: each is twisted with the word after it and the one 397 on, and
;; then tempered.
(func $random_below (param $sides i64) (result i64)
  (local $word i32) (local $at i32) (local $next i32) (local $y v128)
  (local.set $word (global.get $word))
  (local.set $at (i32.add (global.get $lane) (local.get $word)))
  (local.set $next
    (select (i32.const 0) (i32.add (local.get $word) (i32.const 128))
      (i32.eq (local.get $word) (i32.const 39808))))
  (global.set $word (local.get $next))
  (global.set $drawn (i32.const 1))
  (local.set $y
    (v128.bitselect
      (v128.load32_lane offset=64 1 (local.get $at) (v128.load32_zero (local.get $at)))
      (v128.load32_lane 1 (i32.add (global.get $lane) (local.get $next))
        (v128.load32_zero offset=64 (local.get $at)))
      (i32x4.splat (i32.const 0x80000000))))
  (local.set $y
    (v128.xor
      (v128.xor
        (v128.load32_lane 1
          (i32.add (local.get $at)
            (select (i32.const 25472) (i32.const -14464) (i32.lt_u (local.get $word) (i32.const 14464))))
          (v128.load32_zero
            (i32.add (local.get $at)
              (select (i32.const 25408) (i32.const -14528) (i32.lt_u (local.get $word) (i32.const 14528))))))
        (i32x4.shr_u (local.get $y) (i32.const 1)))
      (v128.and
        (i32x4.shr_s (i32x4.shl (local.get $y) (i32.const 31)) (i32.const 31))
        (i32x4.splat (i32.const 0x9908b0df)))))
  (v128.store32_lane 0 (local.get $at) (local.get $y))
  (v128.store32_lane offset=64 1 (local.get $at) (local.get $y))
  (local.set $y (v128.xor (local.get $y) (i32x4.shr_u (local.get $y) (i32.const 11))))
  (local.set $y
    (v128.xor (local.get $y)
      (v128.and (i32x4.shl (local.get $y) (i32.const 7)) (i32x4.splat (i32.const 0x9d2c5680)))))
  (local.set $y
    (v128.xor (local.get $y)
      (v128.and (i32x4.shl (local.get $y) (i32.const 15)) (i32x4.splat (i32.const 0xefc60000)))))
  (local.set $y (v128.xor (local.get $y) (i32x4.shr_u (local.get $y) (i32.const 18))))
  (i64.trunc_sat_f64_s
    (f64.mul
      (f64.mul
        (f64.convert_i64_s
          (i64.or
            (i64.shl
              (i64.extend_i32_u (i32.shr_u (i32x4.extract_lane 0 (local.get $y)) (i32.const 5)))
              (i64.const 26))
            (i64.extend_i32_u (i32.shr_u (i32x4.extract_lane 1 (local.get $y)) (i32.const 6)))))
        (f64.const 0x1p-53))
      (f64.convert_i64_s (local.get $sides)))))
