.PHONY: edge-tests

edge-tests: $(BUILD)/mirc
	@test/edges/run $<
