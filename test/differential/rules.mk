# Comparisons with rustc: quick slices of those that docs/testing.md describes.
.PHONY: differential layouts

differential: $(BUILD)/mirc
	@test/differential/run programs --mirc $< --count 100 --batch 50
	@test/differential/run operations --mirc $< --stride 7
	@test/differential/run loops --mirc $< --count 30 --batch 15 --levels 3 --pack $(BUILD)/differential
	@test/differential/run sizes --mirc $< --count 40 --batch 20 --levels 3

layouts: $(BUILD)/mirc $(BUILD)/test/layouts/compare
	@test/layouts/run --build $(BUILD)
