/** `still` is an ideal world. The others are days on a pond, with cheap parts. */
export const WEATHER_NAMES = ['still', 'calm', 'breeze', 'rough'] as const;

export type WeatherName = (typeof WEATHER_NAMES)[number];
