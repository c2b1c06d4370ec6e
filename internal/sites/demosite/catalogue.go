package demosite

import (
	"fmt"
	"slices"
	"strings"
)

// Product is something that the shop sells.
type Product struct {
	Name, Category, Description string
	Price                       Money
	Stock                       int
}

// Money is an amount in cents.
type Money int

func (m Money) String() string { return fmt.Sprintf("€%d.%02d", m/100, m%100) }

// Slug is the product's name in an address.
func (p Product) Slug() string { return strings.ReplaceAll(strings.ToLower(p.Name), " ", "-") }

// Hue colours the product's tile.
func (p Product) Hue() int { return slices.Index(categories, p.Category)*85 + len(p.Name)*2 }

var categories = []string{"Kitchen", "Garden", "Office", "Bath"}

var catalogue = []Product{
	{"Oak chopping board", "Kitchen", "End-grain oak, 40 by 28 cm. Oil it twice a year.", 3400, 12},
	{"Brass watering can", "Garden", "Holds 1.5 litres, with a long spout for house plants.", 4250, 5},
	{"Dotted notebook", "Office", "A5, 192 numbered pages, lies flat when open.", 1150, 80},
	{"Linen hand towel", "Bath", "Stone-washed linen, 50 by 70 cm.", 1400, 30},
	{"Cast iron pan", "Kitchen", "26 cm and seasoned. Weighs 2.3 kg.", 3900, 9},
	{"Pruning shears", "Garden", "Bypass blades for stems up to 20 mm.", 2750, 14},
	{"Desk lamp", "Office", "Steel arm and a warm 6 W bulb. Five years' warranty.", 6400, 7},
	{"Olive oil soap", "Bath", "Unscented, 200 g.", 450, 120},
	{"Steel kettle", "Kitchen", "1.7 litres, for gas and induction. It whistles.", 4800, 0},
	{"Terracotta pot", "Garden", "18 cm across, with a saucer.", 900, 60},
	{"Fountain pen", "Office", "Medium steel nib. Comes with two cartridges.", 2900, 18},
	{"Bath mat", "Bath", "Thick cotton, 60 by 90 cm. Wash at 40 degrees.", 2400, 16},
	{"Blue mug", "Kitchen", "Stoneware, 350 ml. Safe in the dishwasher.", 1200, 40},
	{"Seed tin", "Garden", "Twelve dividers, one for each month.", 1650, 22},
	{"Paper tray", "Office", "Bent birch, for A4.", 1900, 11},
	{"Wooden nail brush", "Bath", "Beech with plant bristles.", 650, 45},
	{"White mug", "Kitchen", "Porcelain, 300 ml. Safe in the dishwasher.", 950, 35},
	{"Garden twine", "Garden", "120 m of jute on a wooden stand.", 750, 70},
	{"Brass scissors", "Office", "19 cm, for paper and cloth.", 2100, 13},
	{"Shaving mirror", "Bath", "Magnifies three times, on a folding arm.", 3600, 4},
	{"Pepper mill", "Kitchen", "Walnut with a ceramic grinder.", 3100, 10},
	{"Bird feeder", "Garden", "Cedar. Holds 1 kg of seed.", 2250, 8},
	{"Wall calendar", "Office", "One month to a page, with room for notes.", 1300, 25},
	{"Laundry basket", "Bath", "Willow, 55 litres, with a cotton liner.", 4500, 6},
	{"Tea strainer", "Kitchen", "Fine steel mesh. Fits any mug.", 600, 50},
	{"Kneeling pad", "Garden", "Cork, 3 cm thick.", 1550, 19},
	{"Pencil set", "Office", "Twelve cedar pencils, from 4H to 6B.", 850, 65},
	{"Soap dish", "Bath", "Glazed stoneware that drains.", 800, 28},
}

func productBySlug(slug string) (Product, bool) {
	i := slices.IndexFunc(catalogue, func(p Product) bool { return p.Slug() == slug })
	if i < 0 {
		return Product{}, false
	}
	return catalogue[i], true
}

// search returns the products whose name or category holds every word of the query, in the singular or plural.
func search(query, category, order string) []Product {
	found := slices.DeleteFunc(slices.Clone(catalogue), func(p Product) bool {
		text := strings.ToLower(p.Name + " " + p.Category)
		return (category != "" && p.Category != category) ||
			slices.ContainsFunc(strings.Fields(strings.ToLower(query)), func(word string) bool { return !strings.Contains(text, strings.TrimSuffix(word, "s")) })
	})
	sign := map[string]int{"cheapest": 1, "dearest": -1}[order]
	slices.SortStableFunc(found, func(a, b Product) int { return sign * int(a.Price-b.Price) })
	return found
}
