# docs/compile-speed.md describes these. PEERS takes the options of peers.py, such as other kernels to time.
.PHONY: bench bench-compile
bench: bench-compile

bench-compile: $(BUILD)/mirc
	@bench/compile/peers.py --mirc $< $(PEERS)
	@bench/compile/scaling.py --mirc $<
