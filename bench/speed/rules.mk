.PHONY: bench bench-kernels

bench: bench-kernels

bench-kernels: $(BUILD)/mirc
	bench/speed/build.py --mirc $< $(BUILD)/bench
	$(BUILD)/bench/measure.py
